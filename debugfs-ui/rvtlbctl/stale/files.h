/* SPDX-License-Identifier: GPL-2.0-only */
/* Temporary files for the cases. They have no name, so they go when we do. */
#ifndef RVTLBCTL_FILES_H
#define RVTLBCTL_FILES_H

/* An empty one in TMPDIR or /var/tmp. Returns -1 unless that is on a disk, and can be written. */
int create_on_disk(void);

/* As open(), for the file that @file is open on. */
int reopen(int file, int flags);

#endif

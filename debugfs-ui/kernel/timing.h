/* SPDX-License-Identifier: GPL-2.0-only */
/* The file "costs". For reports.c. */
#ifndef RVTLB_TIMING_H
#define RVTLB_TIMING_H

#include <linux/proc_fs.h>

/* Make it in @dir. */
void rvtlb_timing_create(struct proc_dir_entry *dir);

#endif

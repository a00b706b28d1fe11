/* SPDX-License-Identifier: GPL-2.0-only */
/* Writing a file that the user has named, without losing what it held if that fails. */
#ifndef RVTLBCTL_REPLACE_H
#define RVTLBCTL_REPLACE_H

/* Each ends the program with the cause, if the file cannot be written. */
void check_replaceable(const char *path);
void replace_file(const char *path, const char *text);

#endif

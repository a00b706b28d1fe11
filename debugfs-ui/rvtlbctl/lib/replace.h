/* SPDX-License-Identifier: GPL-2.0-only */
/* Writing a file that the user has named, without losing what it held if that fails. */
#ifndef RVTLBCTL_REPLACE_H
#define RVTLBCTL_REPLACE_H

/* Each ends the program with the cause if the file cannot be written, and calls it @what. */
void check_replaceable(const char *what, const char *path);
void check_rewritable(const char *what, const char *path);	/* again and again */

/* These return an errno. The second needs no room for a text that is shorter than the old. */
int replace_file(const char *path, const char *text);
int overwrite_file(const char *path, const char *text);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* One line that tells how far a run is, if standard error is a terminal. */
#ifndef RVTLBCTL_PROGRESS_H
#define RVTLBCTL_PROGRESS_H

/* It starts with @done at 0, and goes with @done at @total. */
void progress(const char *what, long done, long total);

#endif

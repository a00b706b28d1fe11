/* SPDX-License-Identifier: GPL-2.0-only */
/* Threads that put the process on other harts. */
#ifndef RVTLBCTL_SIBLINGS_H
#define RVTLBCTL_SIBLINGS_H

void siblings_start(long count, long busy, void (*work)(int hart));

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Threads that put the process on other harts. */
#ifndef RVTLBCTL_SIBLINGS_H
#define RVTLBCTL_SIBLINGS_H

/*
 * A thread on each of the harts 1 to @count, until the process exits. The
 * first @busy do @work again and again, or with NULL spin. The others sleep a
 * second at a time. They take no signals.
 */
void siblings_start(long count, long busy, void (*work)(int hart));

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Remote flushes as others than rvtlb count them, so that the stock kernel has figures too. */
#ifndef RVTLBCTL_SHOOTDOWNS_H
#define RVTLBCTL_SHOOTDOWNS_H

#include <stdbool.h>

#define ALL_CPUS	(-1)

/* The next five are running totals, or NAN where they cannot be had. */

/* Requests for a remote sfence.vma that @cpu made of the firmware. */
double count_sbi_calls(int cpu);

/* Those that the firmware carried out on @cpu, its own among them. */
double count_sbi_fences(int cpu);

/* Requests for a remote fence.i that @cpu made. */
double count_sbi_fence_i(int cpu);

/* Those that the firmware carried out on @cpu, its own among them. */
double count_sbi_fence_i_received(int cpu);

/* Function call interrupts taken, for flushes or anything else. */
double count_ipis(int cpu);

/* Whether the firmware counts remote flushes now. It makes some, in a child, to see. */
bool firmware_sees_flushes(void);

/* Once that has been denied: why. */
const char *firmware_blindness(void);

/* Whether they go by IPI. It makes some in the same way. */
bool flushes_go_by_ipi(void);

#endif

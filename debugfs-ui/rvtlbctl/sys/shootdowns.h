/* SPDX-License-Identifier: GPL-2.0-only */
/* Remote flushes as others than rvtlb count them, so that the stock kernel has figures too. */
#ifndef RVTLBCTL_SHOOTDOWNS_H
#define RVTLBCTL_SHOOTDOWNS_H

#include <stdbool.h>

#define ALL_CPUS	(-1)

/* Running totals. NAN where they cannot be had. */
double count_sbi_calls(int cpu);
double count_sbi_fences(int cpu);
double count_ipis(int cpu);

bool firmware_sees_flushes(void);
bool flushes_go_by_ipi(void);

#endif

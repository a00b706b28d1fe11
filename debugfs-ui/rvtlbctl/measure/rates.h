/* SPDX-License-Identifier: GPL-2.0-only */
/* What each CPU does in a second, between two looks at the counters. */
#ifndef RVTLBCTL_RATES_H
#define RVTLBCTL_RATES_H

#include "lib/pairs.h"

/* The module's come first. */
enum rate {
	RATE_REQUESTS, RATE_REMOTE, RATE_INTERRUPTED, RATE_SPARED, RATE_CATCHUPS,
	RATE_TIME_SHARE, RATE_SPARABLE_SHARE,
	RATE_SBI_CALLS, RATE_SBI_FENCES, RATE_IPIS, RATE_FENCE_I, RATE_RECEIVED,
	NR_RATES
};

/* The counters at one moment. */
struct look {
	double time;
	int cpus;
	double (*counts)[NR_RATES];	/* running totals for each CPU; NAN if not counted */
	char *traits;			/* of the policy; NULL without the module */
	struct pairs settings, histogram;
};

/* Read all counters. The firmware's are left out unless @firmware_sees. */
struct look look_take(bool firmware_sees);
void look_free(struct look *look);

/* @cpu may be ALL_CPUS. Shares are in percent. NAN if it is not counted. */
double rate_between(const struct look *old, const struct look *new, int cpu, enum rate rate);

#endif

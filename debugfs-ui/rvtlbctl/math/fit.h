/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What tune makes of its timings. Pure. A curve has a cost for each size and
 * round, at [size * rounds + round].
 */
#ifndef RVTLBCTL_FIT_H
#define RVTLBCTL_FIT_H

#include "math/statistics.h"

struct curve {
	const double *sizes;
	int nr_sizes, rounds;
};

struct crossover {
	struct estimate per_page;	/* what a fence by address adds */
	struct estimate whole;		/* what a whole flush adds, with its refill */
	double pages;			/* where the two meet; 0 if they are not seen to */
};

/* Where flushing by address, and flushing whole, come to cost the same. */
struct crossover fit_crossover(const struct curve *curve, const double *by_address,
			       const double *whole);

/* The size from which an access costs more, or 0. */
double fit_reach(const struct curve *curve, const double *costs);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* What a policy gains and loses over the suite, and whether that speaks for it. Pure. */
#ifndef RVTLBCTL_GAIN_H
#define RVTLBCTL_GAIN_H

#include "measure/comparison.h"

/* It has no pointers, so that it can pass between processes. */
struct gain {
	int workloads, rounds;
	int counted;		/* workloads whose interrupts under stock are known */
	int quieter;		/* those that interrupt at most half as many harts */
	char counts[300];	/* the calls of those that lose most of them */
	char gains[700], losses[700];	/* the workloads with a verdict, and their speedups */
	char doubts[700];	/* those without one that look like a heavy loss */
	int too_wide;		/* intervals that tell nothing */
	struct estimate overall;	/* the geometric mean of all speedups */
	double worst;		/* of the losses; 1 if there is none */
};

enum gain_verdict { WORTH_IT, TOO_LITTLE_DATA, NO_GAIN, HEAVY_LOSS };

/* @all has two configurations, of which stock is the first. */
struct gain gain_of(const struct comparison *all);

enum gain_verdict gain_verdict(const struct gain *gain);

#endif

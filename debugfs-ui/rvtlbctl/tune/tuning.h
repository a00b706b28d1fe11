/* SPDX-License-Identifier: GPL-2.0-only */
/* What "tune" finds without WORK: each knob that beats its default beyond noise. */
#ifndef RVTLBCTL_TUNING_H
#define RVTLBCTL_TUNING_H

#include "tune/survey.h"

struct knob_trial {
	char *from, *to, *workload;	/* the default, the candidate, and the work */
	struct estimate speedup;
	char *reason;			/* why it was not made */
};

struct tuning {
	struct survey survey;
	double reach;
	long working_set;
	struct crossover crossover;
	struct knob_trial trials[MAX_TRIALS];
	int nr_trials;
	struct pairs advice;
};

/* Each argument may be 0, for the default or for no deadline. The last settings stay in effect. */
struct tuning tune_machine(int rounds, long milliseconds, double deadline);

#endif

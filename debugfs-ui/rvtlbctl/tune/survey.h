/* SPDX-License-Identifier: GPL-2.0-only */
/* tune's measurements of this machine. Costs are in nanoseconds. */
#ifndef RVTLBCTL_SURVEY_H
#define RVTLBCTL_SURVEY_H

#include "lib/pairs.h"
#include "math/fit.h"
#include "measure/workload.h"

/* Calls of survey_compare(), whose intervals hold together. */
#define MAX_TRIALS	4

struct survey {
	struct pairs base;	/* the settings that each trial starts from */
	int rounds;
	long milliseconds;
	double deadline;	/* unless 0, the rounds are cut for all to end by then */
};

/* The TLB's reach, in pages; 0 if no size stands out. */
double survey_reach(const struct survey *survey);

/* Time both kinds of flush at several sizes, and fit the two curves. */
struct crossover survey_crossover(const struct survey *survey, long working_set);

/* The speedup of the CONFIG @to over @from, with more and longer samples. */
struct estimate survey_compare(const struct survey *survey, const char *from, const char *to,
			       const struct workload *workload);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* One workload under one configuration, and what it did to the machine. */
#ifndef RVTLBCTL_RESULT_H
#define RVTLBCTL_RESULT_H

#include "math/statistics.h"
#include "measure/config.h"
#include "measure/counts.h"
#include "measure/workload.h"

struct result {
	const struct workload *workload;
	const struct config *config;
	double *samples;	/* one for each round */
	double operations;	/* these two are sums over the rounds */
	struct counts counts;
	struct estimate speedup;
	enum verdict verdict;
};

/* For each operation; NAN if nobody counted them. */
double result_count(const struct result *result, enum count count);
double result_fence_i_calls(const struct result *result);
double result_remote_calls(const struct result *result);	/* those included */
double result_harts_interrupted(const struct result *result);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Timing some work once. */
#ifndef RVTLBCTL_SAMPLE_H
#define RVTLBCTL_SAMPLE_H

#include "measure/counts.h"
#include "measure/workload.h"

/* One run of some work. */
struct sample {
	double value;		/* in the workload's unit */
	double operations;
	struct counts counts;
};

/* Time a built-in workload for about that long, in a process of its own. */
struct sample sample_workload(const struct workload *workload, long milliseconds);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What each open batch has touched, for batch=tracked.
 *
 * A ledger belongs to one set of settings and goes with it, so no record
 * outlives a change. A record is started only for a batch that names no hart
 * yet, and so has nothing to flush. A batch without one flushes everything.
 */
#ifndef RVTLB_RANGES_H
#define RVTLB_RANGES_H

#include <linux/cache.h>
#include <linux/cpumask.h>

#include "fence/plan.h"

/* The pages from @start to @end hold all that a batch has unmapped of one address space. */
struct rvtlb_range {
	unsigned long asid;
	unsigned long start, end;
	unsigned int threshold;		/* the mm may be gone when the batch ends */
};

struct rvtlb_ranges {
	unsigned long batch;		/* whose it is; 0 for nobody's */
	u64 stamp;
	unsigned int count;		/* more than fit: it has overflowed */
	struct rvtlb_range each[RVTLB_MAX_PLANS];
} ____cacheline_aligned;

static inline unsigned int rvtlb_ranges_table_size(void)
{
	return 4 * nr_cpu_ids;
}

/* A batch is known by its mask. Only its task calls these, with preemption off. */
void rvtlb_ranges_add(struct rvtlb_ranges *table, const struct cpumask *batch,
		      const struct rvtlb_range *range);
bool rvtlb_ranges_plan(struct rvtlb_ranges *table, const struct cpumask *batch,
		       const struct rvtlb_settings *settings, struct rvtlb_plans *plans);
void rvtlb_ranges_release(struct rvtlb_ranges *table, const struct cpumask *batch);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What each open batch has touched, for batch=tracked.
 *
 * The table of ranges belongs to one state and goes with it, so no ranges outlive
 * a change of settings. They are started only for a batch that names no hart yet,
 * and so has nothing to flush. A batch without ranges flushes everything.
 *
 * A batch is known by the address of its mask. Only its own task calls these
 * functions for it, with preemption off.
 */
#ifndef RVTLB_RANGES_H
#define RVTLB_RANGES_H

#include <linux/cache.h>
#include <linux/cpumask.h>

#include "fence/plan.h"

/**
 * struct rvtlb_range - all that a batch has unmapped of one address space
 * @start: the lowest address
 * @end: the address after the highest
 * @asid: of the address space; the mm itself may be gone when the batch ends
 * @threshold: what the threshold came to for that address space
 */
struct rvtlb_range {
	unsigned long start, end;
	unsigned int asid, threshold;
};

/**
 * struct rvtlb_ranges - a batch's ranges: one slot of the table
 * @batch: whose they are; 0 while the slot is free
 * @stamp: tells whether the batch may have grown unseen; see ranges.c
 * @count: of @each; above RVTLB_MAX_PLANS if the batch has touched more address spaces
 * @each: the ranges
 * @plans: for all but the first, when the batch is flushed
 */
struct rvtlb_ranges {
	unsigned long batch;
	u64 stamp;
	unsigned int count;
	struct rvtlb_range each[RVTLB_MAX_PLANS];
	struct rvtlb_plan plans[RVTLB_MAX_PLANS - 1];
} ____cacheline_aligned;

/* How many slots a table has. */
static inline unsigned int rvtlb_ranges_table_size(void)
{
	return 4 * nr_cpu_ids;
}

/* Note that @batch takes in @range. Call it before the harts of that range go into @batch. */
void rvtlb_ranges_add(struct rvtlb_ranges *table, const struct cpumask *batch,
		      const struct rvtlb_range *range);

/* Make @plan the first of one for each range and return true, if we know all that @batch holds. */
bool rvtlb_ranges_plan(struct rvtlb_ranges *table, const struct cpumask *batch,
		       const struct rvtlb_limits *limits, struct rvtlb_plan *plan);

/* Free the slot of @batch, which has ended, if it has one. */
void rvtlb_ranges_release(struct rvtlb_ranges *table, const struct cpumask *batch);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What each open batch has touched, for batch=tracked.
 *
 * A ledger belongs to one set of settings and goes with it, so no record
 * outlives a change. A record is started only for a batch that names no hart
 * yet, and so has nothing to flush. A batch without one flushes everything.
 */
#ifndef RVTLB_LEDGER_H
#define RVTLB_LEDGER_H

#include <linux/cache.h>
#include <linux/cpumask.h>

#include "fence/plan.h"

/* The pages from @start to @end hold all that a batch has unmapped of one address space. */
struct rvtlb_span {
	unsigned long asid;
	unsigned long start, end;
	unsigned int threshold;		/* the mm may be gone when the batch ends */
};

struct rvtlb_record {
	unsigned long batch;		/* whose it is; 0 for nobody's */
	u64 stamp;
	unsigned int nr_spans;		/* more than fit: it has overflowed */
	struct rvtlb_span spans[RVTLB_MAX_PLANS];
} ____cacheline_aligned;

static inline unsigned int rvtlb_ledger_size(void)
{
	return 4 * nr_cpu_ids;
}

/* A batch is known by its mask. Only its task calls these, with preemption off. */
void rvtlb_ledger_add(struct rvtlb_record *ledger, const struct cpumask *batch,
		      const struct rvtlb_span *span);
bool rvtlb_ledger_plan(struct rvtlb_record *ledger, const struct cpumask *batch,
		       const struct rvtlb_settings *settings, struct rvtlb_plans *plans);
void rvtlb_ledger_close(struct rvtlb_record *ledger, const struct cpumask *batch);

#endif

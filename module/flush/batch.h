/* SPDX-License-Identifier: GPL-2.0-only */
/* Reclaim's and migration's batch of unmaps, up to the request that ends it. */
#ifndef RVTLB_BATCH_H
#define RVTLB_BATCH_H

#include <linux/cpumask.h>

struct mm_struct;

/* Whether the policy lets the kernel put a flush off. Any context. */
bool rvtlb_batch_allowed(void);

/*
 * Add to @batch the harts that have to flush the entries of @mm from @start to @end,
 * which the caller has cleared under their table's lock. Returns false if the
 * kernel's own code still has to add them.
 */
bool rvtlb_batch_add(struct cpumask *batch, struct mm_struct *mm,
		     unsigned long start, unsigned long end);

/* Empty @batch, once its task has flushed it. */
void rvtlb_batch_ended(struct cpumask *batch);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Reclaim's and migration's batch of unmaps, up to the request that ends it. */
#ifndef RVTLB_BATCH_H
#define RVTLB_BATCH_H

#include <linux/cpumask.h>

struct mm_struct;

bool rvtlb_batch_allowed(void);
bool rvtlb_batch_add(struct cpumask *batch, struct mm_struct *mm,
		     unsigned long start, unsigned long end);
void rvtlb_batch_ended(struct cpumask *batch);

#endif

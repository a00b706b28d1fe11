/* SPDX-License-Identifier: GPL-2.0-only */
/* Reclaim's and migration's batch of unmaps, whether the kernel or reclaim.c opens it. */
#ifndef RVTLB_BATCH_H
#define RVTLB_BATCH_H

#include "base/compat.h"

/**
 * rvtlb_batch_add() - put the flush of some entries off until a batch ends
 * @batch: the batch's mask, which gains each hart that does not get a deferred flush
 * @mm: the address space
 * @start: the first address
 * @end: the address after the last
 *
 * It also records the range if batches are tracked, and tells secondary TLBs.
 *
 * Context: The caller has cleared the entries, and holds their table's lock.
 * Return: false if the kernel's own code still has to add the harts.
 */
bool rvtlb_batch_add(struct cpumask *batch, struct mm_struct *mm,
		     unsigned long start, unsigned long end);

/* End @batch: flush what it holds, and empty it. Nobody else may use it meanwhile. */
void rvtlb_batch_flush(struct arch_tlbflush_unmap_batch *batch);

/* Flush whatever the open batches of all tasks may hold of @mm. They stay open. */
void rvtlb_batch_flush_mm(struct mm_struct *mm);

#endif

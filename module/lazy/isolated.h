/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeping the end of a batch away from an isolated hart that has gone on to another task.
 *
 * A batch's mask has the harts that were running an address space when its page was unmapped. An
 * isolated hart among them is also marked, and flushes its entire TLB in its next switch_mm(). So
 * it needs no interrupt once the mark is gone, nor while it is in lazy TLB mode.
 */
#ifndef RVTLB_ISOLATED_H
#define RVTLB_ISOLATED_H

#include <linux/cpumask.h>

/* Mark the isolated ones among @harts, which go into a batch's mask. Barrier A has been passed. */
void rvtlb_mark_batched(const struct cpumask *harts);

/**
 * rvtlb_drop_isolated() - take the isolated harts that need no interrupt out of a batch's mask
 * @batch: the mask, each of whose harts has gone through rvtlb_mark_batched()
 *
 * Context: Preemption is off.
 * Return: How many it has taken out.
 */
unsigned int rvtlb_drop_isolated(struct cpumask *batch);

/* Call this after publishing settings that defer flushes, and before publishing any that do not. */
void rvtlb_trust_marks(bool trusted);

#endif

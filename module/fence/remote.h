/* SPDX-License-Identifier: GPL-2.0-only */
/* The transports. No other file sends a request's fences to another hart. */
#ifndef RVTLB_REMOTE_H
#define RVTLB_REMOTE_H

#include <linux/cpumask.h>
#include <linux/irqflags.h>
#include <linux/preempt.h>

#include "fence/plan.h"

/* Whether the caller can wait for an IPI with no risk of deadlock. */
static inline bool rvtlb_may_ipi(void)
{
	return in_task() && !irqs_disabled();
}

/**
 * rvtlb_local_fence() - execute some plans on this hart, and count their fences
 * @plans: the plans
 *
 * Context: Preemption is off.
 */
void rvtlb_local_fence(const struct rvtlb_plans *plans);

/**
 * rvtlb_remote_fence() - have some harts execute some plans, and wait for them
 * @plans: the plans, after rvtlb_plan_for_one_call()
 * @transport: RVTLB_VIA_SBI, or if rvtlb_may_ipi() RVTLB_VIA_IPI
 * @harts: online ones, and at least one, since SBI takes none to mean all; this
 *	hart may be among them
 *
 * It never leaves the flush undone: if the firmware refuses, the flush goes by IPI
 * or is widened. The last resort is an IPI with interrupts off, which may deadlock.
 *
 * Context: Preemption is off, which keeps @harts online.
 * Return: The transport that did it.
 */
enum rvtlb_transport rvtlb_remote_fence(const struct rvtlb_plans *plans,
					enum rvtlb_transport transport,
					const struct cpumask *harts);

/**
 * rvtlb_remote_fence_i() - have some harts execute fence.i, and wait for them
 * @transport: as for rvtlb_remote_fence(), and with the same last resorts
 * @harts: likewise
 *
 * Context: Preemption is off.
 */
void rvtlb_remote_fence_i(enum rvtlb_transport transport, const struct cpumask *harts);

#endif

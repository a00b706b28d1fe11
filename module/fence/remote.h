/* SPDX-License-Identifier: GPL-2.0-only */
/* The transports. No other file sends a request's fences to another hart. */
#ifndef RVTLB_REMOTE_H
#define RVTLB_REMOTE_H

#include <linux/cpumask.h>
#include <linux/irqflags.h>
#include <linux/preempt.h>
#include <linux/sched.h>

#include "base/compat.h"
#include "fence/plan.h"

/* Whether the caller can wait for an IPI with no risk of deadlock. */
static inline bool rvtlb_may_ipi(void)
{
	return in_task() && !irqs_disabled();
}

/*
 * What carries this caller's flush to other harts. On a machine that flushes through SBI, callers
 * have never had to care about interrupts. Those that cannot wait for an IPI get RVTLB_VIA_KERNEL.
 */
static inline enum rvtlb_transport rvtlb_transport(const struct rvtlb_limits *limits)
{
	if (limits->transport == RVTLB_VIA_SBI)
		return RVTLB_VIA_SBI;
	return rvtlb_may_ipi() ? RVTLB_VIA_IPI : RVTLB_VIA_KERNEL;
}

/**
 * rvtlb_local_fence() - execute some plans on this hart, and count their fences
 * @plans: the plans
 *
 * Context: Preemption is off.
 */
void rvtlb_local_fence(const struct rvtlb_plan *plans);

/* The rest of rvtlb_remote_fence(): by IPI, or after the firmware has refused. */
enum rvtlb_transport __rvtlb_remote_fence(const struct rvtlb_plan *plans,
					  enum rvtlb_transport transport,
					  const struct cpumask *harts);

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
static __always_inline enum rvtlb_transport rvtlb_remote_fence(const struct rvtlb_plan *plans,
							       enum rvtlb_transport transport,
							       const struct cpumask *harts)
{
	/* SBI has no stride, and the firmware applies a threshold of its own to a range. */
	unsigned long size = plans->count * plans->stride;

	lockdep_assert_preemption_disabled();
	VM_WARN_ON_ONCE(cpumask_empty(harts));
	VM_WARN_ON_ONCE(transport == RVTLB_VIA_SBI ? !!plans->next : !rvtlb_may_ipi());
	if (transport == RVTLB_VIA_SBI &&
	    likely(!sbi_remote_sfence_vma_asid(harts, size ? plans->start : 0,
					       size ?: RVTLB_NO_RANGE, plans->asid)))
		return transport;
	return __rvtlb_remote_fence(plans, transport, harts);
}

/**
 * rvtlb_remote_fence_i() - have some harts execute fence.i, and wait for them
 * @transport: as for rvtlb_remote_fence(), and with the same last resorts
 * @harts: likewise
 *
 * Context: Preemption is off.
 */
void rvtlb_remote_fence_i(enum rvtlb_transport transport, const struct cpumask *harts);

#endif

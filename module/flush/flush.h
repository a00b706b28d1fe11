/* SPDX-License-Identifier: GPL-2.0-only */
/* The path of one flush, from the request on. It never sleeps or allocates. */
#ifndef RVTLB_FLUSH_H
#define RVTLB_FLUSH_H

#include "fence/fence.h"
#include "fence/stats.h"
#include "flush/original.h"
#include "flush/state.h"
#include "flush/trace.h"
#include "lazy/lazy.h"
#include "watch/watch.h"

/* rvtlb_flush() for any request. It takes a copy, so that its callers keep theirs in registers. */
void rvtlb_flush_anywhere(struct rvtlb_request request);

/* Whether @mm, which may be NULL, shares its page tables with an IOMMU or the like. */
static __always_inline bool rvtlb_has_secondary_tlbs(struct mm_struct *mm)
{
	return mm && mm_has_notifiers(mm);
}

/* Whether we can tell all the TLBs that the kernel would. If not, it flushes @mm itself. */
static inline bool rvtlb_can_serve(struct mm_struct *mm)
{
	return !rvtlb_has_secondary_tlbs(mm) || rvtlb_notify_secondary_tlbs;
}

/* rvtlb_plan_fences() on this machine, with the threshold that @settings give. */
static __always_inline void rvtlb_plan_request(struct rvtlb_plan *plan,
					       const struct rvtlb_request *req, unsigned long asid,
					       const struct rvtlb_settings *settings)
{
	rvtlb_plan_fences(plan, req, asid, rvtlb_threshold(req, settings->threshold, settings),
			  settings, &rvtlb_machine);
}

/* Whether @req needs nothing but fences and counts, on this hart and perhaps on others. */
static __always_inline bool rvtlb_is_plain(const struct rvtlb_request *req, unsigned long self)
{
	return req->mm && cpumask_bits(req->harts)[0] & self &&
	       !rvtlb_has_secondary_tlbs(req->mm) && !trace_flush_enabled();
}

/* Try to defer such a request on all of @others. Returns true if no hart needs an interrupt. */
static __always_inline bool rvtlb_try_defer_all(const struct rvtlb_request *req,
						const struct rvtlb_plan *plan, unsigned long others,
						const struct rvtlb_state *state)
{
	return state->policy.defers && !rvtlb_has_kernel_addresses(req) && !rvtlb_is_watched() &&
	       rvtlb_defer_flush_on_all(others & cpumask_bits(cpu_online_mask)[0], req->mm,
					plan->start, rvtlb_deferred_pages(plan));
}

/**
 * rvtlb_flush() - do a request as the settings say, and count it
 * @req: the request
 *
 * When it returns, no hart that the request is for can use the old translations.
 *
 * A flush that interrupts nobody is so cheap that any overhead of ours would
 * show in an A/B against the stock kernel. So that case is inline, and the
 * request and the plan never leave the registers.
 *
 * Context: Any in which the kernel may call the entry point.
 */
static __always_inline void rvtlb_flush(const struct rvtlb_request *req)
{
	const struct rvtlb_state *state;
	unsigned long flags, self, others;
	enum rvtlb_shortcut shortcut;
	struct rvtlb_plan plan;

	/*
	 * The caller's stores to the page tables come before we look for the
	 * target harts: a hart that we miss must find the new entries.
	 */
	smp_mb();	/* A in lazy.h */

	local_irq_save(flags);
	state = rvtlb_current();
	self = BIT_MASK(smp_processor_id());
	others = cpumask_bits(req->harts)[0] & ~self;
	shortcut = rvtlb_is_plain(req, self) ? state->shortcut : RVTLB_NO_SHORTCUT;

	if (shortcut == RVTLB_SHORTCUT_FLUSH) {
		rvtlb_plan_request(&plan, req, rvtlb_asid(req->mm), &state->settings);
		if (likely(!others) || rvtlb_try_defer_all(req, &plan, others, state)) {
			rvtlb_count_request(req, &plan, RVTLB_VIA_LOCAL, true);
			rvtlb_fence(&plan);
			local_irq_restore(flags);
			return;
		}
	} else if (shortcut == RVTLB_SHORTCUT_COUNT && !others) {
		rvtlb_count_request(req, NULL, RVTLB_VIA_LOCAL, false);
		local_irq_restore(flags);
		return rvtlb_call_original(req);
	}
	local_irq_restore(flags);
	rvtlb_flush_anywhere(*req);
}

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* The path of one flush, from the request on. It never sleeps or allocates. */
#ifndef RVTLB_FLUSH_H
#define RVTLB_FLUSH_H

#include "fence/fence.h"
#include "fence/stats.h"
#include "flush/original.h"
#include "flush/state.h"
#include "flush/trace.h"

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

/* Whether only this hart's TLB needs to know of @req. Valid only if a mask is one word. */
static __always_inline bool rvtlb_stays_here(const struct rvtlb_request *req)
{
	return req->mm && cpumask_bits(req->harts)[0] == BIT(smp_processor_id() % BITS_PER_LONG) &&
	       !rvtlb_has_secondary_tlbs(req->mm) && !trace_flush_enabled();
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
	enum rvtlb_shortcut shortcut;
	struct rvtlb_plan plan;
	unsigned long flags;

	/*
	 * The caller's stores to the page tables come before any look at who
	 * is concerned: a hart that we miss must find the new entries.
	 */
	smp_mb();	/* A in lazy.h */

	local_irq_save(flags);
	state = rvtlb_current();
	shortcut = rvtlb_stays_here(req) ? state->shortcut : RVTLB_NO_SHORTCUT;
	if (shortcut == RVTLB_SHORTCUT_FLUSH) {
		rvtlb_plan_request(&plan, req, rvtlb_asid(req->mm), &state->settings);
		rvtlb_fence(&plan);
		rvtlb_count_request(req, &plan, RVTLB_VIA_LOCAL, true);
	} else if (shortcut == RVTLB_SHORTCUT_COUNT) {
		rvtlb_count_request(req, NULL, RVTLB_VIA_LOCAL, false);
	}
	local_irq_restore(flags);

	if (shortcut == RVTLB_SHORTCUT_COUNT)
		rvtlb_call_original(req);
	else if (shortcut != RVTLB_SHORTCUT_FLUSH)
		rvtlb_flush_anywhere(*req);
}

#endif

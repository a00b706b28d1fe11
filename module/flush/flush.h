/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The path of one flush: rvtlb_do_flush(), and the way to it. It never sleeps or allocates.
 *
 * A flush that concerns no other hart is so cheap that any overhead of ours would show in an
 * A/B against the stock kernel. So each entry point has that function compiled in for this
 * case, with much of the request constant.
 */
#ifndef RVTLB_FLUSH_H
#define RVTLB_FLUSH_H

#include "fence/fence.h"
#include "fence/masks.h"
#include "fence/remote.h"
#include "flush/original.h"
#include "flush/report.h"
#include "flush/state.h"
#include "flush/trace.h"
#include "lazy/callers.h"
#include "lazy/eqs.h"
#include "lazy/park.h"

/* The next two take a request in registers, so that an entry point has to store nothing. */

/* rvtlb_do_flush() for an mm that other harts may have used. @first is word 0 of their mask. */
void rvtlb_flush_many(struct mm_struct *mm, unsigned long start, unsigned long size,
		      unsigned long stride, const struct rvtlb_state *state, unsigned long first,
		      enum rvtlb_kind kind, enum rvtlb_entry_id entry, void *subject);

/* rvtlb_flush() for a profile, a watch or a trace. It is a tail call, so they see the caller. */
void rvtlb_flush_and_report(struct mm_struct *mm, unsigned long start, unsigned long size,
			    unsigned long stride, const struct cpumask *harts, enum rvtlb_kind kind,
			    enum rvtlb_entry_id entry, void *subject);

/* Let a policy of the user's have the last word on @plan. */
void rvtlb_revise(struct rvtlb_plan *plan, struct rvtlb_request req, unsigned int other_harts,
		  const struct rvtlb_policy *policy);

/* Whether @req is for an mm that shares its page tables with an IOMMU or the like. */
#define rvtlb_has_secondary_tlbs(req)	(rvtlb_has_mm(req) && unlikely(mm_has_notifiers((req)->mm)))

static __always_inline struct rvtlb_request
rvtlb_request(enum rvtlb_entry_id entry, enum rvtlb_kind kind, struct mm_struct *mm,
	      const struct cpumask *harts, void *subject, unsigned long start, unsigned long size,
	      unsigned long stride)
{
	return (struct rvtlb_request) {
		.entry = entry, .kind = kind, .mm = mm, .harts = harts, .subject = subject,
		.start = start, .size = size, .stride = stride,
		.freed_tables = RANGES_HIDE_FREED_TABLES && entry == RVTLB_ENTRY_flush_tlb_mm_range,
	};
}

/* Whether rvtlb does @req. It has to be able to tell all the TLBs that the kernel would. */
static __always_inline bool rvtlb_serves(const struct rvtlb_request *req,
					 const struct rvtlb_state *state)
{
	return state->policy.flushes &&
	       (!rvtlb_has_secondary_tlbs(req) || rvtlb_notify_secondary_tlbs);
}

static __always_inline void rvtlb_make_plan(struct rvtlb_plan *plan,
					    const struct rvtlb_request *req,
					    const struct rvtlb_state *state)
{
	if (req->kind == RVTLB_REQ_BATCH && state->ranges &&
	    rvtlb_ranges_plan(state->ranges, req->harts, &state->limits, plan))
		return;
	rvtlb_plan_fences(plan, req, rvtlb_has_mm(req) ? rvtlb_asid(req->mm) : RVTLB_NO_ASID,
			  rvtlb_threshold(req, state->limits.threshold, &state->settings),
			  &state->limits);
}

/* Whether to use an IPI that also parks the harts in lazy TLB mode. */
static __always_inline bool rvtlb_parks(const struct rvtlb_plan *plan, const struct cpumask *others,
					const struct rvtlb_state *state)
{
	return plan->targets == RVTLB_TO_HOLDERS && state->parks_by_ipi && rvtlb_may_ipi() &&
	       rvtlb_any_would_park(others);
}

/* If this hart's fence goes with the others', @here is cleared. Returns the transport. */
static __always_inline enum rvtlb_transport
rvtlb_fence_others(struct rvtlb_plan *plan, struct cpumask *others, bool *here,
		   const struct rvtlb_state *state)
{
	bool parks = rvtlb_parks(plan, others, state);
	enum rvtlb_transport transport = parks ? RVTLB_VIA_IPI : rvtlb_transport(&state->limits);

	if (unlikely(transport == RVTLB_VIA_KERNEL))
		return transport;

	rvtlb_plan_for_one_call(plan, transport);
	/* The firmware would do our own fence more slowly, and might make a full flush of it. */
	if (*here && transport == RVTLB_VIA_IPI) {
		__cpumask_set_cpu(smp_processor_id(), others);
		*here = false;
	}
	if (!parks)
		return rvtlb_remote_fence(plan, transport, others);
	rvtlb_park_and_fence(plan, others);
	return transport;
}

/* Count a request, turn preemption on again, and leave the flush to the kernel's own code. */
static __always_inline void rvtlb_observe(struct rvtlb_request req, const struct rvtlb_state *state,
					  struct rvtlb_report *report)
{
	unsigned long interrupted = rvtlb_nr_others(req.harts);

	if (interrupted)
		rvtlb_count_request(&req, NULL, RVTLB_VIA_KERNEL, interrupted, 0, false);
	else
		rvtlb_count_request(&req, NULL, RVTLB_VIA_LOCAL, 0, 0, false);
	if (state->policy.flushes) {
		rvtlb_count(RVTLB_STAT_handed_back, 1);
		smp_mb();	/* A in lazy.h, which the kernel's code lacks */
	}
	if (report) {
		rvtlb_other_harts(&report->targets, req.harts);
		rvtlb_find_reasons(report, &req, &report->targets, state, false);
		rvtlb_report(report, &req, NULL, RVTLB_VIA_KERNEL, &report->targets, 0);
	}
	preempt_enable();
	rvtlb_call_original(&req);
}

/**
 * rvtlb_do_flush() - plan a request, drop the harts that can wait, fence, and count
 * @req: the request
 * @others: the other harts that may have the translations; NULL if there is none
 * @state: the one in effect
 * @report: for rvtlb_flush_and_report(); otherwise NULL
 *
 * Context: The caller has turned preemption off, and found @others after barrier A of lazy.h.
 *	It returns with preemption on again.
 */
static __always_inline void rvtlb_do_flush(struct rvtlb_request req, struct cpumask *others,
					   const struct rvtlb_state *state,
					   struct rvtlb_report *report)
{
	/* A hart that is coming up or going down is in no mask, but uses the kernel's mappings. */
	bool here = req.kind == RVTLB_REQ_KERNEL || likely(rvtlb_has_this_hart(req.harts));
	enum rvtlb_transport transport = RVTLB_VIA_LOCAL;
	unsigned long deferred = 0, interrupted = 0;
	struct rvtlb_plan plan __uninitialized;

	if (report)
		report->targets = *others;
	rvtlb_make_plan(&plan, &req, state);
	if (others && unlikely(state->policy.revise))
		rvtlb_revise(&plan, req, rvtlb_nr_harts(others), &state->policy);

	if (others && state->policy.defers && plan.targets != RVTLB_TO_ALL)
		deferred = rvtlb_defer_flush(others, req.mm, &plan);
	else if (others && state->defers_kernel && rvtlb_frees_no_table(&req))
		deferred = rvtlb_defer_in_eqs(others, RVTLB_EQS_SFENCE);
	if (others)
		interrupted = rvtlb_nr_harts(others);
	if (report)
		rvtlb_find_reasons(report, &req, others, state, state->policy.defers);

	if (interrupted)
		transport = rvtlb_fence_others(&plan, others, &here, state);
	if (unlikely(transport == RVTLB_VIA_KERNEL))
		return rvtlb_observe(req, state, report);

	/* Counted first, since a full flush may cost us the translations of our own data. */
	rvtlb_count_request(&req, &plan, transport, interrupted, deferred, here);
	if (here)
		rvtlb_fence(&plan);
	if (here && unlikely(plan.next))
		rvtlb_local_fence(plan.next);
	if (report)
		rvtlb_report(report, &req, &plan, transport, others, deferred);
	preempt_enable();

	/* The kernel skips the notifiers if the mask is empty, but the mask may have changed. */
	if (rvtlb_has_secondary_tlbs(&req))
		rvtlb_notify_secondary_tlbs(req.mm, req.start, req.start + req.size);
}

static __always_inline void __rvtlb_flush(const struct rvtlb_request *req,
					  struct rvtlb_report *report)
{
	struct cpumask others __uninitialized;
	const struct rvtlb_state *state;
	unsigned long first;

	preempt_disable();
	state = rvtlb_current();
	if (!rvtlb_serves(req, state))
		return rvtlb_observe(*req, state, report);

	/* The caller's stores come before we look for harts: one that we miss must find them. */
	smp_mb();	/* A in lazy.h */
	if (report || !rvtlb_has_mm(req)) {
		rvtlb_other_harts(&others, req->harts);
		return rvtlb_do_flush(*req, &others, state, report);
	}
	first = rvtlb_others_in(req->harts, 0);
	if (likely(!first && !has_mask_word(1) && !state->policy.revise))
		return rvtlb_do_flush(*req, NULL, state, NULL);
	rvtlb_flush_many(req->mm, req->start, req->size, req->stride, state, first, req->kind,
			 req->entry, req->subject);
}

/**
 * rvtlb_flush() - do a request as the settings say, and count it
 * @req: the request
 *
 * When it returns, no hart that the request is for can use the old translations.
 *
 * Context: Any in which the kernel may call the entry point.
 */
static __always_inline void rvtlb_flush(const struct rvtlb_request *req)
{
	if (static_branch_unlikely(&rvtlb_reporting) || trace_flush_enabled())
		return rvtlb_flush_and_report(req->mm, req->start, req->size, req->stride,
					      req->harts, req->kind, req->entry, req->subject);
	__rvtlb_flush(req, NULL);
}

#endif

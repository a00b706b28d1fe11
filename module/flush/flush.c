// SPDX-License-Identifier: GPL-2.0-only

#include <linux/ktime.h>
#include <linux/smp.h>

#include "base/compat.h"
#include "base/sections.h"
#include "fence/masks.h"
#include "fence/remote.h"
#include "flush/flush.h"
#include "flush/ranges.h"
#include "flush/reasons.h"
#include "lazy/park.h"

static unsigned long request_asid(const struct rvtlb_request *req)
{
	return req->mm ? rvtlb_asid(req->mm) : RVTLB_NO_ASID;
}

static __always_inline void count(const struct rvtlb_request *req, const struct rvtlb_plan *plan,
				  enum rvtlb_transport transport, unsigned int interrupted,
				  unsigned int deferred)
{
	u64 *stats = this_cpu_ptr(&rvtlb_cpu_counts)->counts.stats;
	unsigned long flags;

	local_irq_save(flags);
	rvtlb_count_request(req, plan, transport, false);
	stats[RVTLB_STAT_harts_interrupted] += interrupted;
	stats[RVTLB_STAT_harts_spared] += deferred;
	local_irq_restore(flags);
}

/* Count a request that the kernel's own code is about to do. */
static noinline void observe(const struct rvtlb_request *req, const struct rvtlb_state *state,
			     struct rvtlb_watch_counts *counts)
{
	struct cpumask others;
	bool remote = rvtlb_other_harts(&others, req->harts);

	if (state->settings.profile)
		rvtlb_find_reasons(counts, req, &others, &state->settings, false);
	counts->harts_interrupted = rvtlb_nr_harts(&others);
	count(req, NULL, remote ? RVTLB_VIA_KERNEL : RVTLB_VIA_LOCAL, counts->harts_interrupted, 0);
	trace_flush(req, request_asid(req), NULL, RVTLB_VIA_KERNEL, &others);
}

/**
 * struct flush - one request that we do ourselves, as the steps below fill it in
 * @plans: the fences
 * @others: the other harts that may have the translations; later, those that are interrupted
 * @remote: whether there are any
 * @targets: which of @others must fence now
 * @deferred: the number of harts whose flush was deferred
 * @transport: how the flush reaches the target harts
 * @parks: an IPI is sent even where the kernel uses SBI, so that harts in lazy TLB mode can park
 */
struct flush {
	struct rvtlb_plans plans;
	struct cpumask others;
	bool remote;
	enum rvtlb_targets targets;
	unsigned int deferred;
	enum rvtlb_transport transport;
	bool parks;
};

static noinline void revise(struct flush *flush, const struct rvtlb_request *req,
			    const struct rvtlb_policy *policy)
{
	struct rvtlb_plan *plan;

	for_each_plan(plan, &flush->plans)
		policy->revise(req, rvtlb_nr_harts(&flush->others), plan, &flush->targets);
	/* Only a flush of user addresses can be deferred. A batch did that as it grew. */
	if (rvtlb_plan_targets(req) == RVTLB_TO_ALL)
		flush->targets = RVTLB_TO_ALL;
}

static void make_plans(struct flush *flush, const struct rvtlb_request *req,
		       const struct rvtlb_state *state)
{
	flush->remote = rvtlb_other_harts(&flush->others, req->harts);
	flush->targets = rvtlb_plan_targets(req);

	if (req->kind != RVTLB_REQ_BATCH || !state->ranges ||
	    !rvtlb_ranges_plan(state->ranges, req->harts, &state->settings, &flush->plans)) {
		flush->plans.count = 1;
		rvtlb_plan_request(flush->plans.each, req, request_asid(req), &state->settings);
	}

	if (unlikely(state->policy.revise))
		revise(flush, req, &state->policy);
}

static void defer_flushes(struct flush *flush, const struct rvtlb_request *req,
			  const struct rvtlb_state *state)
{
	flush->deferred = 0;
	if (!flush->remote || !state->policy.defers || flush->targets == RVTLB_TO_ALL)
		return;

	flush->deferred = rvtlb_defer_flush(&flush->others, req->mm, flush->plans.each,
					    flush->targets);
	flush->remote = rvtlb_any_harts(&flush->others);
}

static void choose_transport(struct flush *flush, const struct rvtlb_state *state)
{
	flush->transport = RVTLB_VIA_LOCAL;
	if (!flush->remote)
		return;

	flush->parks = !rvtlb_machine.asid_bits && flush->targets == RVTLB_TO_HOLDERS &&
		       rvtlb_may_ipi() && state->settings.transport != RVTLB_TRANSPORT_SBI &&
		       rvtlb_any_would_park(&flush->others);
	flush->transport = flush->parks ? RVTLB_VIA_IPI :
			   rvtlb_plan_transport(&state->settings, &rvtlb_machine, rvtlb_may_ipi());
	rvtlb_plan_for_one_call(&flush->plans, flush->transport);
}

/* Returns whether this hart has yet to fence. */
static bool fence_others(struct flush *flush, const struct rvtlb_request *req,
			 const struct rvtlb_state *state)
{
	unsigned int cpu = smp_processor_id();
	/* A hart that is coming up or going down is in no mask, but uses the kernel's mappings. */
	bool here = cpumask_test_cpu(cpu, req->harts) || req->kind == RVTLB_REQ_KERNEL;

	if (!flush->remote)
		return here;

	if (here && rvtlb_plan_overlaps(flush->plans.each, flush->transport, &state->settings)) {
		__cpumask_set_cpu(cpu, &flush->others);
		here = false;
	}
	if (flush->parks)
		rvtlb_park_and_fence(&flush->plans, &flush->others);
	else
		flush->transport = rvtlb_remote_fence(&flush->plans, flush->transport,
						      &flush->others);
	__cpumask_clear_cpu(cpu, &flush->others);
	return here;
}

static void report(const struct flush *flush, const struct rvtlb_request *req,
		   struct rvtlb_watch_counts *counts)
{
	const struct rvtlb_plan *plan;

	counts->harts_interrupted = rvtlb_nr_harts(&flush->others);
	counts->harts_spared = flush->deferred;
	count(req, flush->plans.each, flush->transport, counts->harts_interrupted, flush->deferred);
	if (trace_flush_enabled())
		for_each_plan(plan, &flush->plans)
			trace_flush(req, plan->asid, plan, flush->transport, &flush->others);
}

/* Returns false if the kernel's own code has to do it. */
static __always_inline bool try_to_flush(const struct rvtlb_request *req,
					 const struct rvtlb_state *state,
					 struct rvtlb_watch_counts *counts)
{
	struct flush flush __uninitialized;
	bool here;

	if (!rvtlb_can_serve(req->mm))
		return false;

	make_plans(&flush, req, state);
	defer_flushes(&flush, req, state);
	choose_transport(&flush, state);
	if (flush.transport == RVTLB_VIA_KERNEL)
		return false;

	if (unlikely(state->settings.profile))
		rvtlb_find_reasons(counts, req, &flush.others, &state->settings,
				   state->policy.defers);
	here = fence_others(&flush, req, state);
	report(&flush, req, counts);
	/* Last, since a full flush may cost us the translations of our own code and data. */
	if (here)
		rvtlb_local_fence(&flush.plans);
	return true;
}

static noinline void flush_step_by_step(const struct rvtlb_request *req)
{
	struct rvtlb_watch_counts counts = { .requests = 1 };
	const struct rvtlb_state *state;
	u64 started = 0;
	bool done;

	preempt_disable();
	state = rvtlb_current();
	if (unlikely(state->settings.profile))
		started = ktime_get_mono_fast_ns();

	done = state->policy.flushes && try_to_flush(req, state, &counts);
	if (!done) {
		observe(req, state, &counts);
		if (state->policy.flushes)
			rvtlb_count(RVTLB_STAT_handed_back, 1);
	}
	preempt_enable();

	/* The kernel skips the notifiers if the mask is empty, but the mask may have changed. */
	if (!done)
		rvtlb_call_original(req);
	else if (rvtlb_has_secondary_tlbs(req->mm))
		rvtlb_notify_secondary_tlbs(req->mm, req->start, req->start + req->size);

	if (started) {
		counts.wait_ns = ktime_get_mono_fast_ns() - started;
		rvtlb_count_profile(&counts);
	}
	/* Last, so that a watch's own time is no part of wait_ns. */
	if (rvtlb_is_watched()) {
		counts.remote = !!counts.harts_interrupted;
		rvtlb_watches_add(req, &counts);
	}
}

/*
 * The commonest flush that interrupts is of one page. If no hart's flush can be deferred, each
 * of our instructions is a loss against the stock kernel, so this skips the steps above.
 * Returns false, with nothing done, for any other flush.
 */
static __always_inline bool flush_page_on_all(const struct rvtlb_request *req,
					      const struct rvtlb_state *state)
{
	unsigned long self = BIT_MASK(smp_processor_id()), others;
	struct rvtlb_plans plans __uninitialized;
	struct cpumask harts __uninitialized;
	enum rvtlb_transport transport;

	if (state->shortcut != RVTLB_SHORTCUT_FLUSH || !rvtlb_is_plain(req, self) ||
	    req->size != PAGE_SIZE || req->stride != PAGE_SIZE || rvtlb_is_watched())
		return false;

	plans.count = 1;
	rvtlb_plan_request(plans.each, req, rvtlb_asid(req->mm), &state->settings);
	transport = rvtlb_plan_transport(&state->settings, &rvtlb_machine, rvtlb_may_ipi());
	others = cpumask_bits(req->harts)[0] & cpumask_bits(cpu_online_mask)[0] & ~self;
	if (!others || !rvtlb_plan_overlaps(plans.each, transport, &state->settings) ||
	    (state->policy.defers && !rvtlb_lazy_all_run(others, req->mm)))
		return false;

	cpumask_bits(&harts)[0] = others | self;
	transport = rvtlb_remote_fence(&plans, transport, &harts);
	count(req, plans.each, transport, rvtlb_nr_bits(others), 0);
	return true;
}

void __flush_text rvtlb_flush_anywhere(struct rvtlb_request request)
{
	bool done;

	preempt_disable();
	done = flush_page_on_all(&request, rvtlb_current());
	preempt_enable();
	if (!done)
		flush_step_by_step(&request);
}

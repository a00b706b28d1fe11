// SPDX-License-Identifier: GPL-2.0-only

#include <linux/ktime.h>
#include <linux/smp.h>

#include "fence/masks.h"
#include "fence/remote.h"
#include "flush/flush.h"
#include "flush/ranges.h"
#include "lazy/lazy.h"

static unsigned long request_asid(const struct rvtlb_request *req)
{
	return req->mm ? rvtlb_asid(req->mm) : RVTLB_NO_ASID;
}

/* @others are the harts that were interrupted, unless @transport is local. */
static __always_inline void count(const struct rvtlb_request *req, const struct rvtlb_plan *plan,
				  enum rvtlb_transport transport, const struct cpumask *others,
				  unsigned int spared)
{
	unsigned int interrupted = transport == RVTLB_VIA_LOCAL ? 0 : cpumask_weight(others);
	u64 *stats = this_cpu_ptr(&rvtlb_cpu_counts)->counts.stats;
	unsigned long flags;

	local_irq_save(flags);
	rvtlb_count_request(req, plan, transport, false);
	stats[RVTLB_STAT_harts_interrupted] += interrupted;
	stats[RVTLB_STAT_harts_spared] += spared;
	local_irq_restore(flags);
}

static noinline void count_sparable(const struct rvtlb_request *req)
{
	struct cpumask others;

	if (rvtlb_other_harts(&others, req->harts))
		rvtlb_count(RVTLB_STAT_harts_sparable,
			    rvtlb_lazy_sparable(&others, req->mm, rvtlb_plan_recipients(req)));
}

static noinline void observe(const struct rvtlb_request *req)
{
	struct cpumask others;
	bool remote = rvtlb_other_harts(&others, req->harts);

	count(req, NULL, remote ? RVTLB_VIA_KERNEL : RVTLB_VIA_LOCAL, &others, 0);
	trace_flush(req, request_asid(req), NULL, RVTLB_VIA_KERNEL, &others);
}

static __always_inline void plan_request(struct rvtlb_plans *plans, const struct rvtlb_request *req,
					 const struct rvtlb_state *state)
{
	if (req->kind == RVTLB_REQ_BATCH && state->ranges &&
	    rvtlb_ranges_plan(state->ranges, req->harts, &state->settings, plans))
		return;

	plans->count = 1;
	rvtlb_plan_request(plans->each, req, request_asid(req), &state->settings);
}

/* A batch's harts were spared as it grew, so its reach is not the policy's to change. */
static noinline enum rvtlb_recipients revise(const struct rvtlb_policy *policy,
					const struct rvtlb_request *req,
					const struct cpumask *others, struct rvtlb_plans *plans,
					enum rvtlb_recipients recipients)
{
	struct rvtlb_plan *plan;

	for_each_plan(plan, plans)
		policy->revise(req, cpumask_weight(others), plan, &recipients);
	return req->kind == RVTLB_REQ_BATCH ? RVTLB_TO_ALL : recipients;
}

/* Returns false if the kernel's own code has to do it. */
static bool carry_out(const struct rvtlb_request *req, const struct rvtlb_state *state)
{
	enum rvtlb_transport transport = RVTLB_VIA_LOCAL;
	unsigned int cpu = smp_processor_id(), spared = 0;
	const struct rvtlb_plan *plan;
	struct rvtlb_plans plans;
	enum rvtlb_recipients recipients;
	struct cpumask others;
	bool here, remote;

	if (!rvtlb_can_serve(req->mm))
		return false;

	remote = rvtlb_other_harts(&others, req->harts);
	plan_request(&plans, req, state);
	plan = plans.each;
	reach = rvtlb_plan_recipients(req);
	if (unlikely(state->policy.revise))
		reach = revise(&state->policy, req, &others, &plans, recipients);

	if (remote && state->policy.spares) {
		spared = rvtlb_lazy_spare(&others, req->mm, plan->asid, recipients);
		remote = rvtlb_any_harts(&others);
	}

	if (remote) {
		transport = rvtlb_plan_transport(&state->settings, &rvtlb_machine, rvtlb_may_ipi());
		if (transport == RVTLB_VIA_KERNEL)
			return false;
		rvtlb_plan_for_one_call(&plans, transport);
	}

	/* A hart on its way up or down is in no mask, but uses the kernel's mappings. */
	here = cpumask_test_cpu(cpu, req->harts) || req->kind == RVTLB_REQ_KERNEL;
	if (here && rvtlb_plan_overlaps(plan, transport, &state->settings)) {
		__cpumask_set_cpu(cpu, &others);
		here = false;
	}
	if (remote)
		transport = rvtlb_remote_fence(&plans, transport, &others);
	__cpumask_clear_cpu(cpu, &others);
	count(req, plan, transport, &others, spared);
	if (trace_flush_enabled())
		for_each_plan(plan, &plans)
			trace_flush(req, plan->asid, plan, transport, &others);

	/* Last, since a whole flush may cost us the translations of our own code and data. */
	if (here)
		rvtlb_local_fence(&plans);
	return true;
}

/* rvtlb_flush() for any request. It takes a copy, so that its callers keep theirs in registers. */
void rvtlb_flush_anywhere(struct rvtlb_request request)
{
	const struct rvtlb_request *req = &request;
	const struct rvtlb_state *state;
	u64 started = 0;
	bool done;

	preempt_disable();
	state = rvtlb_current();
	if (unlikely(state->settings.profile)) {
		if (state->follows && !state->policy.spares)
			count_sparable(req);
		started = ktime_get_mono_fast_ns();
	}

	done = state->policy.flushes && carry_out(req, state);
	if (!done) {
		observe(req);
		if (state->policy.flushes)
			rvtlb_count(RVTLB_STAT_handed_back, 1);
	}
	preempt_enable();

	/* The kernel tells nobody if no hart is concerned, but by now the mask may have changed. */
	if (!done)
		rvtlb_call_original(req);
	else if (rvtlb_has_secondary_tlbs(req->mm))
		rvtlb_machine.notify(req->mm, req->start, req->start + req->size);

	if (started)
		rvtlb_count(RVTLB_STAT_wait_ns, ktime_get_mono_fast_ns() - started);
}

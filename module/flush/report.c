// SPDX-License-Identifier: GPL-2.0-only

#include "fence/masks.h"
#include "flush/report.h"
#include "flush/trace.h"
#include "lazy/lazy.h"

/* The counter for the reason why @cpu is interrupted. */
static u64 *reason(struct rvtlb_watch_counts *counts, unsigned int cpu,
		   const struct rvtlb_request *req, const struct rvtlb_settings *settings,
		   bool after_deferral)
{
	enum rvtlb_targets targets = rvtlb_plan_targets(req, rvtlb_nr_leaves(req));

	if (targets == RVTLB_TO_ALL)
		return &counts->harts_kernel;
	if (rvtlb_lazy_is_target(cpu, req->mm, RVTLB_TO_RUNNING))
		return &counts->harts_running;
	/* It may have left or parked since lazy looked. */
	if (after_deferral)
		return targets == RVTLB_TO_HOLDERS ? &counts->harts_holding :
						     &counts->harts_running;
	/* Unless park=off it would have parked; without ASIDs, but for once in each sleep. */
	if (settings->park == RVTLB_PARK_OFF && rvtlb_lazy_is_target(cpu, req->mm, targets))
		return &counts->harts_holding;
	return &counts->harts_sparable;
}

void rvtlb_find_reasons(struct rvtlb_watch_counts *counts, const struct rvtlb_request *req,
			const struct cpumask *others, const struct rvtlb_state *state,
			bool after_deferral)
{
	unsigned int cpu;

	/* A request that is left to the kernel after all comes here twice. */
	*counts = (struct rvtlb_watch_counts) { .requests = 1 };
	if (!state->settings.profile || req->kind == RVTLB_REQ_BATCH)
		return;
	for_each_cpu(cpu, others)
		(*reason(counts, cpu, req, &state->settings, after_deferral))++;
}

void rvtlb_report(struct rvtlb_watch_counts *counts, const struct rvtlb_request *req,
		  const struct rvtlb_plan *plan, enum rvtlb_transport transport,
		  struct cpumask *others, unsigned int deferred)
{
	__cpumask_clear_cpu(smp_processor_id(), others);
	counts->harts_interrupted = rvtlb_nr_harts(others);
	counts->remote = !!counts->harts_interrupted;
	counts->harts_spared = deferred;

	if (!plan)
		trace_flush(req, req->mm ? rvtlb_asid(req->mm) : RVTLB_NO_ASID, NULL, transport,
			    others);
	for (; plan; plan = plan->next)
		trace_flush(req, plan->asid, plan, transport, others);
}

void rvtlb_count_profile(const struct rvtlb_watch_counts *counts)
{
	rvtlb_count(RVTLB_STAT_wait_ns, counts->wait_ns);
	rvtlb_count(RVTLB_STAT_harts_sparable, counts->harts_sparable);
	rvtlb_count(RVTLB_STAT_harts_running, counts->harts_running);
	rvtlb_count(RVTLB_STAT_harts_holding, counts->harts_holding);
	rvtlb_count(RVTLB_STAT_harts_kernel, counts->harts_kernel);
}

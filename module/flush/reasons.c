// SPDX-License-Identifier: GPL-2.0-only

#include "flush/reasons.h"
#include "lazy/lazy.h"

/* The counter for the reason why @cpu is interrupted. */
static u64 *reason(struct rvtlb_watch_counts *counts, unsigned int cpu,
		   const struct rvtlb_request *req, const struct rvtlb_settings *settings,
		   bool after_deferral)
{
	enum rvtlb_targets targets = rvtlb_plan_targets(req);

	if (targets == RVTLB_TO_ALL)
		return &counts->harts_kernel;
	if (rvtlb_lazy_is_target(cpu, req->mm, RVTLB_TO_RUNNING))
		return &counts->harts_running;
	/* It may have left or parked since lazy looked. */
	if (after_deferral)
		return targets == RVTLB_TO_HOLDERS ? &counts->harts_holding :
						     &counts->harts_running;
	/* With park=on it would have parked; without ASIDs, but for once in each sleep. */
	if (settings->park == RVTLB_PARK_OFF && rvtlb_lazy_is_target(cpu, req->mm, targets))
		return &counts->harts_holding;
	return &counts->harts_sparable;
}

void rvtlb_find_reasons(struct rvtlb_watch_counts *counts, const struct rvtlb_request *req,
			const struct cpumask *others, const struct rvtlb_settings *settings,
			bool after_deferral)
{
	unsigned int cpu;

	if (req->kind == RVTLB_REQ_BATCH)
		return;
	for_each_cpu(cpu, others)
		(*reason(counts, cpu, req, settings, after_deferral))++;
}

void rvtlb_count_profile(const struct rvtlb_watch_counts *counts)
{
	rvtlb_count(RVTLB_STAT_wait_ns, counts->wait_ns);
	rvtlb_count(RVTLB_STAT_harts_sparable, counts->harts_sparable);
	rvtlb_count(RVTLB_STAT_harts_running, counts->harts_running);
	rvtlb_count(RVTLB_STAT_harts_holding, counts->harts_holding);
	rvtlb_count(RVTLB_STAT_harts_kernel, counts->harts_kernel);
}

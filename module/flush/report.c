// SPDX-License-Identifier: GPL-2.0-only

#include "fence/masks.h"
#include "flush/report.h"
#include "flush/trace.h"
#include "lazy/callers.h"
#include "lazy/eqs.h"
#include "lazy/lazy.h"

static enum rvtlb_reason reason(unsigned int cpu, const struct rvtlb_request *req,
				const struct rvtlb_settings *settings, bool after_deferral)
{
	enum rvtlb_targets targets = rvtlb_plan_targets(req, rvtlb_nr_leaves(req));

	if (targets == RVTLB_TO_ALL)
		return !after_deferral && settings->kernel_flushes == RVTLB_KERNEL_LAZY &&
		       rvtlb_frees_no_table(req) && rvtlb_in_eqs(cpu) ? RVTLB_SPARABLE :
									RVTLB_KERNEL_ADDRESS;
	if (rvtlb_lazy_is_target(cpu, req->mm, RVTLB_TO_RUNNING))
		return RVTLB_RUNNING;
	/* It may have left or parked since lazy looked. */
	if (after_deferral)
		return targets == RVTLB_TO_HOLDERS ? RVTLB_HOLDING : RVTLB_RUNNING;
	/* Unless park=off it would have parked; without ASIDs, but for once in each sleep. */
	if (settings->park == RVTLB_PARK_OFF && rvtlb_lazy_is_target(cpu, req->mm, targets))
		return RVTLB_HOLDING;
	return RVTLB_SPARABLE;
}

void rvtlb_find_reasons(struct rvtlb_report *report, const struct rvtlb_request *req,
			const struct cpumask *others, const struct rvtlb_state *state,
			bool after_deferral)
{
	unsigned int cpu;

	/* A request that is left to the kernel after all comes here twice. */
	report->counts = (struct rvtlb_watch_counts) { .requests = 1 };
	memset(report->reasons, 0, sizeof(report->reasons));
	if (!state->settings.profile || req->kind == RVTLB_REQ_BATCH)
		return;
	for_each_cpu(cpu, others) {
		enum rvtlb_reason why = reason(cpu, req, &state->settings, after_deferral);

		__cpumask_set_cpu(cpu, &report->reasons[why]);
		(*rvtlb_reason_count(&report->counts, why))++;
	}
}

void rvtlb_report(struct rvtlb_report *report, const struct rvtlb_request *req,
		  const struct rvtlb_plan *plan, enum rvtlb_transport transport,
		  struct cpumask *others, unsigned int deferred)
{
	struct rvtlb_watch_counts *counts = &report->counts;

	__cpumask_clear_cpu(smp_processor_id(), others);
	report->interrupted = *others;
	counts->harts_interrupted = rvtlb_nr_harts(others);
	counts->remote = !!counts->harts_interrupted;
	counts->harts_spared = deferred;

	if (!plan)
		trace_flush(req, req->mm ? rvtlb_asid(req->mm) : RVTLB_NO_ASID, NULL, transport,
			    others);
	for (; plan; plan = plan->next)
		trace_flush(req, plan->asid, plan, transport, others);
}

void rvtlb_report_fence_i(unsigned long caller, const struct cpumask *targets,
			  const struct cpumask *interrupted)
{
	const struct rvtlb_request req = { .kind = RVTLB_REQ_KERNEL, .subject = (void *)caller };
	unsigned long all = rvtlb_nr_harts(targets), some = rvtlb_nr_harts(interrupted);
	unsigned long spared = all - min(all, some);

	rvtlb_count(RVTLB_STAT_icache_remote, !!some);
	rvtlb_count(RVTLB_STAT_icache_spared, spared);
	if (static_branch_unlikely(&rvtlb_reporting) && (all || some))
		rvtlb_watches_add(caller ? &req : NULL, &(struct rvtlb_report) {
			.counts.icache_remote = !!some, .counts.icache_spared = spared,
			.targets = *targets, .interrupted = *interrupted,
		});
}

void rvtlb_count_profile(const struct rvtlb_watch_counts *counts)
{
	rvtlb_count(RVTLB_STAT_wait_ns, counts->wait_ns);
	rvtlb_count(RVTLB_STAT_harts_sparable, counts->harts_sparable);
	rvtlb_count(RVTLB_STAT_harts_running, counts->harts_running);
	rvtlb_count(RVTLB_STAT_harts_holding, counts->harts_holding);
	rvtlb_count(RVTLB_STAT_harts_kernel, counts->harts_kernel);
}

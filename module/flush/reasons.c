// SPDX-License-Identifier: GPL-2.0-only

#include "flush/causes.h"
#include "flush/reasons.h"
#include "lazy/lazy.h"

static enum rvtlb_stat reason(unsigned int cpu, const struct rvtlb_request *req,
			      const struct rvtlb_settings *settings, bool after_sparing)
{
	enum rvtlb_recipients recipients = rvtlb_plan_recipients(req);

	if (recipients == RVTLB_TO_ALL)
		return RVTLB_STAT_harts_kernel;
	if (rvtlb_lazy_is_recipient(cpu, req->mm, RVTLB_TO_RUNNERS))
		return RVTLB_STAT_harts_running;
	/* It may have left or parked since lazy looked. */
	if (after_sparing)
		return recipients == RVTLB_TO_HOLDERS ? RVTLB_STAT_harts_holding :
							RVTLB_STAT_harts_running;
	/* With park=on it would have parked; without ASIDs, but for once in each sleep. */
	if (settings->park == RVTLB_PARK_OFF && rvtlb_lazy_is_recipient(cpu, req->mm, recipients))
		return RVTLB_STAT_harts_holding;
	return RVTLB_STAT_harts_sparable;
}

void rvtlb_count_reasons(const struct rvtlb_request *req, const struct cpumask *others,
			 const struct rvtlb_settings *settings, bool after_sparing)
{
	enum rvtlb_stat last = RVTLB_STAT_harts_kernel;
	unsigned int cpu, count = 0;

	if (req->kind == RVTLB_REQ_BATCH)
		return;
	/* Harts of the same reason go together: a watch's own time is part of wait_ns. */
	for_each_cpu(cpu, others) {
		enum rvtlb_stat stat = reason(cpu, req, settings, after_sparing);

		if (stat != last) {
			rvtlb_count_by_cause(last, count);
			last = stat;
			count = 0;
		}
		count++;
	}
	rvtlb_count_by_cause(last, count);
}

// SPDX-License-Identifier: GPL-2.0-only

#include <linux/smp.h>

#include "base/sections.h"
#include "fence/fence.h"
#include "fence/remote.h"
#include "fence/stats.h"

/* As SBI's hart_mask_base: every hart that is running, whatever the mask says. */
#define SBI_ALL_HARTS	(~0UL)

void __hot_text rvtlb_local_fence(const struct rvtlb_plan *plans)
{
	const struct rvtlb_plan *plan;

	for_each_plan(plan, plans) {
		rvtlb_count_fences(plan);
		rvtlb_fence(plan);
	}
}

static void __hot_text fence_in_ipi(void *plans)
{
	rvtlb_local_fence(plans);
}

/*
 * The firmware has refused its @function. An IPI is then best. Where that may deadlock, try
 * the call with least to object to, and return whether that has done the job.
 */
static bool ask_again(int function)
{
	rvtlb_count(RVTLB_STAT_sbi_errors, 1);
	return !rvtlb_may_ipi() &&
	       !sbi_ecall(SBI_EXT_RFENCE, function, 0, SBI_ALL_HARTS, 0, RVTLB_NO_RANGE,
			  0, 0).error;
}

enum rvtlb_transport __hot_text __rvtlb_remote_fence(const struct rvtlb_plan *plans,
						     enum rvtlb_transport transport,
						     const struct cpumask *harts)
{
	if (transport == RVTLB_VIA_SBI && ask_again(SBI_EXT_RFENCE_REMOTE_SFENCE_VMA))
		return RVTLB_VIA_SBI;

	on_each_cpu_mask(harts, fence_in_ipi, (void *)plans, true);
	return RVTLB_VIA_IPI;
}

static void fence_i_in_ipi(void *unused)
{
	rvtlb_fence_i();
}

void rvtlb_remote_fence_i(enum rvtlb_transport transport, const struct cpumask *harts)
{
	lockdep_assert_preemption_disabled();
	if (transport != RVTLB_VIA_SBI ||
	    (sbi_remote_fence_i(harts) && !ask_again(SBI_EXT_RFENCE_REMOTE_FENCE_I)))
		on_each_cpu_mask(harts, fence_i_in_ipi, NULL, true);
}

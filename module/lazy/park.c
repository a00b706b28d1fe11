// SPDX-License-Identifier: GPL-2.0-only

#include <linux/smp.h>

#include "base/machine.h"
#include "base/sections.h"
#include "fence/remote.h"
#include "lazy/park.h"

unsigned long rvtlb_may_park __hot_data;

static void park_now(void *unused)
{
	rvtlb_park_if_lazy_tlb();
}

static void unpark_now(void *unused)
{
	struct rvtlb_hart *hart = this_cpu_ptr(&rvtlb_harts);
	struct mm_struct *mm = current->active_mm;

	/* With an mm of its own it is in exec, and switch_mm() is about to unpark it. */
	if (hart->saved_satp && !current->mm)
		rvtlb_lazy_satp_written(hart, mm, rvtlb_lazy_take_up(hart, mm));
}

void rvtlb_parking_set(bool allowed)
{
	if (READ_ONCE(rvtlb_may_park) == allowed)
		return;

	WRITE_ONCE(rvtlb_may_park, allowed);
	if (!allowed)
		on_each_cpu(unpark_now, NULL, true);
	else if (rvtlb_machine.asid_bits)
		on_each_cpu(park_now, NULL, true);
}

bool rvtlb_any_would_park(const struct cpumask *harts)
{
	unsigned int cpu;

	if (!READ_ONCE(rvtlb_may_park))
		return false;
	for_each_cpu(cpu, harts)
		if (rvtlb_in_lazy_tlb(per_cpu_ptr(&rvtlb_harts, cpu)))
			return true;
	return false;
}

static void park_in_ipi(void *plans)
{
	/* Only harts without ASIDs park here, and that flushes all that the plans could. */
	if (!rvtlb_park_if_lazy_tlb())
		rvtlb_local_fence(plans);
}

void rvtlb_park_and_fence(const struct rvtlb_plans *plans, const struct cpumask *harts)
{
	on_each_cpu_mask(harts, park_in_ipi, (void *)plans, true);
}

// SPDX-License-Identifier: GPL-2.0-only

#include <linux/smp.h>

#include "base/machine.h"
#include "base/sections.h"
#include "fence/remote.h"
#include "lazy/park.h"

/* About as many as cost what one interrupt does. */
#define AUTO_IDLE_PARKS	16

unsigned long rvtlb_may_park __hot_data, rvtlb_max_idle_parks __hot_data;

static void park_now(void *unused)
{
	struct rvtlb_hart *hart = this_cpu_ptr(&rvtlb_harts);

	hart->idle_parks = 0;
	if (rvtlb_in_lazy_tlb(hart))
		rvtlb_park(hart);
}

static void unpark_now(void *unused)
{
	struct rvtlb_hart *hart = this_cpu_ptr(&rvtlb_harts);
	struct mm_struct *mm = current->active_mm;

	/* Otherwise a task is in exec here, and its switch_mm() is about to unpark the hart. */
	if (hart->saved_satp && rvtlb_has_loaded(hart, mm))
		rvtlb_lazy_satp_written(hart, mm, rvtlb_lazy_take_up(hart, mm));
}

void rvtlb_parking_set(enum rvtlb_park park, bool by_ipi)
{
	unsigned long max = park == RVTLB_PARK_AUTO && by_ipi ? AUTO_IDLE_PARKS : ULONG_MAX;
	bool allowed = park != RVTLB_PARK_OFF;

	if (!allowed || !rvtlb_machine.asid_bits)
		max = 0;
	if (READ_ONCE(rvtlb_may_park) == allowed && READ_ONCE(rvtlb_max_idle_parks) == max)
		return;

	WRITE_ONCE(rvtlb_may_park, allowed);
	WRITE_ONCE(rvtlb_max_idle_parks, max);
	if (!allowed)
		on_each_cpu(unpark_now, NULL, true);
	else if (max)
		on_each_cpu(park_now, NULL, true);
}

bool rvtlb_any_would_park(const struct cpumask *harts)
{
	unsigned int cpu;

	for_each_cpu(cpu, harts)
		if (rvtlb_in_lazy_tlb(per_cpu_ptr(&rvtlb_harts, cpu)))
			return true;
	return false;
}

static void park_in_ipi(void *plans)
{
	park_now(NULL);
	rvtlb_local_fence(plans);
}

void rvtlb_park_and_fence(const struct rvtlb_plan *plans, const struct cpumask *harts)
{
	on_each_cpu_mask(harts, park_in_ipi, (void *)plans, true);
}

// SPDX-License-Identifier: GPL-2.0-only

#include <linux/smp.h>

#include "base/machine.h"
#include "fence/remote.h"
#include "fence/stats.h"
#include "lazy/park.h"
#include "lazy/tables.h"

static unsigned long may_park;

/* It is not enough that the task has no mm: an EFI call runs on tables of its own. */
static bool borrows(struct rvtlb_hart *hart)
{
	return (unsigned long)READ_ONCE(hart->running) & RVTLB_BORROWS;
}

/* Returns whether it has parked just now. */
static bool park(void)
{
	struct rvtlb_hart *hart = this_cpu_ptr(&rvtlb_harts);

	lockdep_assert_irqs_disabled();
	if (hart->borrowed_satp || !borrows(hart) || !READ_ONCE(may_park))
		return false;

	hart->borrowed = READ_ONCE(hart->held);
	hart->borrowed_satp = rvtlb_swap_tables(rvtlb_kernel_satp);
	rvtlb_lazy_arrived(hart, RVTLB_PARKED);
	rvtlb_count(RVTLB_STAT_parks, 1);
	return true;
}

static void park_now(void *unused)
{
	park();
}

static void borrow_again(void *unused)
{
	struct rvtlb_hart *hart = this_cpu_ptr(&rvtlb_harts);

	if (!hart->borrowed_satp)
		return;
	rvtlb_lazy_arrive(hart, READ_ONCE(hart->running));
	rvtlb_lazy_arrived(hart, hart->borrowed);
}

void rvtlb_parking_set(bool allowed)
{
	if (READ_ONCE(may_park) == allowed)
		return;

	WRITE_ONCE(may_park, allowed);
	if (!allowed)
		on_each_cpu(borrow_again, NULL, true);
	else if (rvtlb_machine.asid_bits)
		on_each_cpu(park_now, NULL, true);
}

void rvtlb_park_when_idle(void)
{
	unsigned long flags;

	if (!rvtlb_machine.asid_bits)
		return;
	local_irq_save(flags);
	park();
	local_irq_restore(flags);
}

bool rvtlb_any_would_park(const struct cpumask *harts)
{
	unsigned int cpu;

	if (rvtlb_machine.asid_bits || !READ_ONCE(may_park))
		return false;
	for_each_cpu(cpu, harts)
		if (borrows(per_cpu_ptr(&rvtlb_harts, cpu)))
			return true;
	return false;
}

static void park_in_ipi(void *plans)
{
	/* Only harts without ASIDs park here, and that flushes all that the plans could. */
	if (!park())
		rvtlb_local_fence(plans);
}

void rvtlb_park_and_fence(const struct rvtlb_plans *plans, const struct cpumask *harts)
{
	on_each_cpu_mask(harts, park_in_ipi, (void *)plans, true);
}

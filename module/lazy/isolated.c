// SPDX-License-Identifier: GPL-2.0-only

#include "base/machine.h"
#include "lazy/isolated.h"
#include "lazy/lazy.h"

static unsigned long marks_are_trusted;

void rvtlb_mark_batched(const struct cpumask *harts)
{
	unsigned int cpu;

	if (!rvtlb_machine.isolates)
		return;
	for_each_cpu_and(cpu, harts, &rvtlb_isolated_harts)
		atomic_long_or(RVTLB_STALE_BATCH, &per_cpu_ptr(&rvtlb_harts, cpu)->stale);
	/* Whoever finds these harts in a batch's mask has to find their marks too. */
	smp_mb();
}

unsigned int rvtlb_drop_isolated(struct cpumask *batch)
{
	unsigned int cpu, count = 0;

	smp_mb();	/* B in lazy.h; the marks, and the settings that each add saw, come first */
	/* Pairs with rvtlb_trust_marks(). */
	if (!smp_load_acquire(&marks_are_trusted))
		return 0;

	for_each_cpu_and(cpu, batch, &rvtlb_isolated_harts) {
		struct rvtlb_hart *hart = per_cpu_ptr(&rvtlb_harts, cpu);

		if (atomic_long_read(&hart->stale) & RVTLB_STALE_BATCH &&
		    rvtlb_lazy_runs_code(hart, RVTLB_ANY_MM))
			continue;
		if (cpu == smp_processor_id())
			continue;
		__cpumask_clear_cpu(cpu, batch);
		count++;
	}
	/* As in rvtlb_defer_flush(). */
	smp_acquire__after_ctrl_dep();
	return count;
}

void rvtlb_trust_marks(bool trusted)
{
	/* Batches that are open have pages that were added under other settings, with no mark. */
	if (trusted && !READ_ONCE(marks_are_trusted))
		rvtlb_mark_batched(&rvtlb_isolated_harts);
	WRITE_ONCE(marks_are_trusted, trusted);
	smp_mb();	/* No page may be added without a mark until this is seen. */
}

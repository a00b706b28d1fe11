// SPDX-License-Identifier: GPL-2.0-only

#include <linux/atomic.h>

#include "base/sections.h"
#include "fence/masks.h"
#include "fence/remote.h"
#include "fence/stats.h"
#include "lazy/lazy.h"

DEFINE_PER_CPU_SHARED_ALIGNED(struct rvtlb_hart, rvtlb_harts);
atomic_long_t rvtlb_new_code __hot_data;

void rvtlb_defer_fence_i(struct mm_struct *mm)
{
	struct cpumask others;
	unsigned int word;

	rvtlb_other_harts(&others, cpu_online_mask);
	for_each_mask_word(word)
		rvtlb_deferred_add_fence_i(rvtlb_bucket(&rvtlb_groups[word], mm),
					   cpumask_bits(&others)[word]);
}

void rvtlb_defer_fence_i_if_idle(struct cpumask *harts)
{
	unsigned int cpu;

	for_each_cpu(cpu, harts) {
		struct rvtlb_hart *hart = per_cpu_ptr(&rvtlb_harts, cpu);

		if (rvtlb_lazy_runs_code(hart, RVTLB_ANY_MM))
			continue;
		if (!(atomic_long_read(&hart->stale) & RVTLB_STALE_CODE))
			atomic_long_or(RVTLB_STALE_CODE, &hart->stale);
		smp_mb();	/* B, for one hart */
		if (!rvtlb_lazy_runs_code(hart, RVTLB_ANY_MM))
			__cpumask_clear_cpu(cpu, harts);
	}
}

static __always_inline void run_deferred_fence_i(struct rvtlb_hart *hart, bool deferred)
{
	/* The code comes before its count; pairs with flush/code.c. */
	unsigned long new_code = atomic_long_read_acquire(&rvtlb_new_code);

	deferred |= rvtlb_take_bit(&hart->stale, RVTLB_STALE_CODE);
	if (deferred || READ_ONCE(hart->code_seen) != new_code) {
		rvtlb_fence_i();
		WRITE_ONCE(hart->code_seen, new_code);
	}
}

void __hot_text rvtlb_run_deferred(struct mm_struct *mm)
{
	struct rvtlb_hart *hart = this_cpu_ptr(&rvtlb_harts);
	struct rvtlb_bucket *bucket = rvtlb_bucket(&hart->group, mm);
	struct rvtlb_plan plans[RVTLB_DEFERRED_RANGES] __uninitialized;
	unsigned int i, count;

	VM_WARN_ON_ONCE(!(atomic_long_read(&bucket->holders) & hart->bit));
	count = rvtlb_deferred_take(&hart->group, bucket, rvtlb_asid(mm), hart->bit, plans);
	rvtlb_count(RVTLB_STAT_catchups, count);
	for (i = 0; i < count; i++) {
		/* Tables may have changed, and then parking has spared this hart an interrupt. */
		if (!plans[i].count)
			hart->idle_parks = 0;
		plans[i].asid = rvtlb_plan_asid(plans[i].asid, &rvtlb_machine);
		rvtlb_local_fence(&plans[i]);
	}
	if (unlikely(rvtlb_take_bit(&hart->stale, RVTLB_STALE_BATCH)))
		rvtlb_forget_tables();
	run_deferred_fence_i(hart, rvtlb_take_bit(&bucket->stale_code, hart->bit));
}

void __hot_text rvtlb_forget_tables(void)
{
	rvtlb_local_fence(&(struct rvtlb_plan) { .asid = RVTLB_NO_ASID });
}

void rvtlb_lazy_flush_everything(void)
{
	rvtlb_count(RVTLB_STAT_catchups, 1);
	rvtlb_forget_tables();
	run_deferred_fence_i(this_cpu_ptr(&rvtlb_harts), true);
}

bool rvtlb_lazy_start(void)
{
	struct rvtlb_hart *hart = this_cpu_ptr(&rvtlb_harts);
	struct mm_struct *held = current->active_mm;
	unsigned int cpu = smp_processor_id();
	struct rvtlb_bucket *bucket;

	lockdep_assert_irqs_disabled();
	WARN_ON_ONCE(hart->bit || hart->saved_satp);
	if (!rvtlb_has_loaded(hart, held))
		return false;

	hart->group = rvtlb_groups[BIT_WORD(cpu)];
	hart->bucket = NULL;
	hart->generation = rvtlb_machine.asid_bits ? ULONG_MAX : 0;
	hart->idle_parks = 0;
	hart->bit = BIT_MASK(cpu);
	if (current->mm)
		WRITE_ONCE(hart->running, held);
	else
		rvtlb_enter_lazy_tlb(hart);
	rvtlb_lazy_satp_written(hart, held, rvtlb_bucket(&hart->group, held));
	for_each_bucket(bucket, &hart->group)
		if (bucket != hart->bucket)
			atomic_long_andnot(BIT_MASK(cpu), &bucket->holders);
	return true;
}

/* To senders, an untracked hart always looks about to switch to any address space. */
void rvtlb_lazy_stop(void)
{
	struct rvtlb_hart *hart = this_cpu_ptr(&rvtlb_harts);
	struct rvtlb_bucket *bucket;
	unsigned long flags;

	if (!hart->bit)
		return;

	local_irq_save(flags);
	WRITE_ONCE(hart->held, RVTLB_ANY_MM);
	WRITE_ONCE(hart->running, RVTLB_ANY_MM);
	for_each_bucket(bucket, &hart->group)
		atomic_long_or(hart->bit, &bucket->holders);
	hart->bit = 0;
	smp_mb();	/* C, for all of them */
	rvtlb_lazy_flush_everything();
	rvtlb_unpark(hart);
	local_irq_restore(flags);
}

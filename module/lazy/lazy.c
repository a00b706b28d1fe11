// SPDX-License-Identifier: GPL-2.0-only

#include <linux/atomic.h>

#include "base/sections.h"
#include "fence/masks.h"
#include "fence/remote.h"
#include "fence/stats.h"
#include "lazy/lazy.h"

DEFINE_PER_CPU_SHARED_ALIGNED(struct rvtlb_hart, rvtlb_harts);
atomic_long_t rvtlb_new_code __hot_data;

static __always_inline bool needs_fence_now(struct rvtlb_hart *hart, struct mm_struct *mm,
					    enum rvtlb_targets targets)
{
	struct task_struct *successor;
	struct mm_struct *uses;

	uses = targets == RVTLB_TO_HOLDERS ? READ_ONCE(hart->held) : READ_ONCE(hart->running);
	if (!((unsigned long)uses & RVTLB_LAZY_TLB))
		return uses == mm || uses == RVTLB_ANY_MM;

	/* The hart forgets the task when it switches from it, and RCU frees it only after that. */
	successor = (void *)((unsigned long)uses & ~RVTLB_LAZY_TLB);
	return successor && !READ_ONCE(successor->on_cpu);
}

/* Returns the targets among @harts, which is one @word of a cpumask. They must fence now. */
static noinline __hot_text unsigned long targets_among(unsigned long harts, unsigned int word,
						       struct mm_struct *mm,
						       enum rvtlb_targets targets)
{
	unsigned long left;

	for (left = harts; left; left &= left - 1) {
		unsigned int cpu = word * BITS_PER_LONG + __ffs(left);

		if (!needs_fence_now(per_cpu_ptr(&rvtlb_harts, cpu), mm, targets))
			harts &= ~BIT_MASK(cpu);
	}
	return harts;
}

static __always_inline unsigned long without_targets(unsigned long harts, unsigned int word,
						     struct rvtlb_bucket *bucket,
						     struct mm_struct *mm,
						     enum rvtlb_targets targets)
{
	unsigned long holders = harts & atomic_long_read(&bucket->holders);

	return holders ? harts & ~targets_among(holders, word, mm, targets) : harts;
}

unsigned int __hot_text rvtlb_defer_flush(struct cpumask *harts, struct mm_struct *mm,
					  const struct rvtlb_plan *plan,
					  enum rvtlb_targets targets)
{
	unsigned int word, count = 0;

	lockdep_assert_preemption_disabled();
	for_each_mask_word(word) {
		const struct rvtlb_group *group = &rvtlb_groups[word];
		struct rvtlb_bucket *bucket = rvtlb_bucket(group, mm);
		unsigned long deferred = cpumask_bits(harts)[word];

		/* Interrupting a hart is always safe, and leaves no deferred flush to record. */
		deferred = without_targets(deferred, word, bucket, mm, targets);
		if (!deferred)
			continue;

		rvtlb_deferred_add(group, bucket, (struct rvtlb_deferred_range) {
			deferred, plan->start, rvtlb_asid(mm), rvtlb_deferred_pages(plan)
		});
		smp_mb();	/* B; pairs with C in rvtlb_lazy_take_up() */
		deferred = without_targets(deferred, word, bucket, mm, targets);

		cpumask_bits(harts)[word] &= ~deferred;
		count += hweight_long(deferred);
	}

	/* The caller may copy the page next, so it must see the deferred harts' last stores. */
	smp_acquire__after_ctrl_dep();
	return count;
}

void rvtlb_defer_fence_i(struct mm_struct *mm)
{
	struct cpumask others;
	unsigned int word;

	rvtlb_other_harts(&others, cpu_online_mask);
	for_each_mask_word(word)
		rvtlb_deferred_add_fence_i(rvtlb_bucket(&rvtlb_groups[word], mm),
					   cpumask_bits(&others)[word]);
}

unsigned int rvtlb_defer_fence_i_if_idle(struct cpumask *harts)
{
	unsigned int cpu, count = 0;

	for_each_cpu(cpu, harts) {
		struct rvtlb_hart *hart = per_cpu_ptr(&rvtlb_harts, cpu);

		if (rvtlb_lazy_runs_code(hart, RVTLB_ANY_MM))
			continue;
		if (!atomic_long_read(&hart->stale_code))
			atomic_long_or(1, &hart->stale_code);
		smp_mb();	/* B, for one hart */
		if (rvtlb_lazy_runs_code(hart, RVTLB_ANY_MM))
			continue;
		__cpumask_clear_cpu(cpu, harts);
		count++;
	}
	return count;
}

bool __hot_text rvtlb_defer_flush_on_all(unsigned long harts, struct mm_struct *mm,
					 unsigned long start, unsigned int pages)
{
	struct rvtlb_bucket *bucket = rvtlb_bucket(rvtlb_groups, mm);
	u64 *stats;

	if (harts & atomic_long_read(&bucket->holders))
		return false;
	rvtlb_deferred_add(rvtlb_groups, bucket,
			   (struct rvtlb_deferred_range) { harts, start, rvtlb_asid(mm), pages });
	smp_mb();	/* B, as above */
	if (harts & atomic_long_read_acquire(&bucket->holders))
		return false;

	stats = this_cpu_ptr(&rvtlb_cpu_counts)->counts.stats;
	stats[RVTLB_STAT_harts_spared] += hweight_long(harts);
	return true;
}

bool rvtlb_lazy_is_target(unsigned int cpu, struct mm_struct *mm, enum rvtlb_targets targets)
{
	return needs_fence_now(per_cpu_ptr(&rvtlb_harts, cpu), mm, targets);
}

static __always_inline void run_deferred_fence_i(struct rvtlb_hart *hart, bool deferred)
{
	/* The code comes before its count; pairs with flush/code.c. */
	unsigned long new_code = atomic_long_read_acquire(&rvtlb_new_code);

	deferred |= rvtlb_take_bit(&hart->stale_code, 1);
	if (deferred || READ_ONCE(hart->code_seen) != new_code) {
		rvtlb_fence_i();
		WRITE_ONCE(hart->code_seen, new_code);
	}
}

void __hot_text rvtlb_run_deferred(struct mm_struct *mm)
{
	struct rvtlb_hart *hart = this_cpu_ptr(&rvtlb_harts);
	struct rvtlb_bucket *bucket = rvtlb_bucket(&hart->group, mm);
	struct rvtlb_plans plans;
	struct rvtlb_plan *plan;

	VM_WARN_ON_ONCE(!(atomic_long_read(&bucket->holders) & hart->bit));
	rvtlb_deferred_take(&hart->group, bucket, rvtlb_asid(mm), hart->bit, &plans);
	for_each_plan(plan, &plans)
		plan->asid = rvtlb_plan_asid(plan->asid, &rvtlb_machine);
	rvtlb_count(RVTLB_STAT_catchups, plans.count);
	rvtlb_local_fence(&plans);
	run_deferred_fence_i(hart, rvtlb_take_bit(&bucket->stale_code, hart->bit));
}

void __hot_text rvtlb_forget_tables(void)
{
	const struct rvtlb_plan everything = { .asid = RVTLB_NO_ASID };

	rvtlb_count_fences(&everything);
	rvtlb_fence(&everything);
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
	if ((csr_read(CSR_SATP) & SATP_PPN) != virt_to_pfn(held->pgd))
		return false;

	hart->group = rvtlb_groups[BIT_WORD(cpu)];
	hart->bucket = NULL;
	hart->generation = rvtlb_machine.asid_bits ? ULONG_MAX : 0;
	/* The tables come before the bit; pairs with rvtlb_lazy_nr_deferred(). */
	smp_store_release(&hart->bit, BIT_MASK(cpu));
	if (current->mm)
		WRITE_ONCE(hart->running, held);
	else
		rvtlb_enter_lazy_tlb(hart, NULL);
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
	WRITE_ONCE(hart->bit, 0);
	smp_mb();	/* C, for all of them */
	rvtlb_lazy_flush_everything();
	rvtlb_unpark(hart);
	local_irq_restore(flags);
}

unsigned int rvtlb_lazy_nr_deferred(void)
{
	unsigned long tracked[BITS_TO_LONGS(NR_CPUS)] = { };
	unsigned int cpu, word, count = 0;

	for_each_online_cpu(cpu) {
		/* The tables exist only once a hart is tracked; pairs with rvtlb_lazy_start(). */
		tracked[BIT_WORD(cpu)] |= smp_load_acquire(&per_cpu_ptr(&rvtlb_harts, cpu)->bit);
	}
	for_each_mask_word(word)
		if (tracked[word])
			count += hweight_long(tracked[word] &
					      rvtlb_deferred_harts(&rvtlb_groups[word]));
	return count;
}

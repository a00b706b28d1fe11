// SPDX-License-Identifier: GPL-2.0-only

#include <linux/atomic.h>

#include "base/sections.h"
#include "fence/fence.h"
#include "fence/masks.h"
#include "fence/stats.h"
#include "lazy/lazy.h"

/*
 * A hart's pending ASIDs are one word, so that one load tells that it has none
 * and one exchange takes them all. The word has three fields, each an ASID plus one,
 * filled from the bottom. A fourth ASID collapses them into a flush of everything.
 */
#define FIELD_BITS	(SATP_ASID_BITS + 1)
#define FIELD_MASK	((1UL << FIELD_BITS) - 1)
#define NR_FIELDS	(BITS_PER_LONG / FIELD_BITS)
#define ALL_ASIDS	(~0UL)

/*
 * A hart that wakes often would lose its working set to each whole catch-up. So a short
 * range gets a word while one is free: from the top its first page, its ASID and its length.
 */
#define LENGTH_BITS	4
#define LENGTH_MASK	((1UL << LENGTH_BITS) - 1)
#define START_SHIFT	(LENGTH_BITS + SATP_ASID_BITS - PAGE_SHIFT)

DEFINE_PER_CPU_SHARED_ALIGNED(struct rvtlb_hart, rvtlb_harts);
atomic_long_t rvtlb_new_code __switch_data;

static unsigned long with_asid(unsigned long pending, unsigned long asid)
{
	unsigned long rest;

	if (pending == ALL_ASIDS || asid == RVTLB_NO_ASID)
		return ALL_ASIDS;

	for (rest = pending; rest; rest >>= FIELD_BITS)
		if ((rest & FIELD_MASK) == asid + 1)
			return pending;

	if (pending >> (NR_FIELDS - 1) * FIELD_BITS)
		return ALL_ASIDS;
	return pending << FIELD_BITS | (asid + 1);
}

/* Returns 0 for a plan that does not fit. */
static unsigned long as_range(const struct rvtlb_plan *plan)
{
	if (plan->asid == RVTLB_NO_ASID && rvtlb_machine.asid_bits)
		return 0;
	if (!plan->count || plan->count > LENGTH_MASK || plan->stride != PAGE_SIZE ||
	    plan->start >> (BITS_PER_LONG - START_SHIFT))
		return 0;
	return (plan->start & PAGE_MASK) << START_SHIFT |
	       (plan->asid & SATP_ASID_MASK) << LENGTH_BITS | plan->count;
}

static bool add_pending_range(struct rvtlb_hart *hart, unsigned long range)
{
	unsigned int i;

	for (i = 1; i <= RVTLB_PENDING_RANGES; i++) {
		unsigned long old = READ_ONCE(hart->pending[i]);

		if (old == range || (!old && try_cmpxchg(&hart->pending[i], &old, range)))
			return true;
	}
	return false;
}

/* If this flush is pending already, its cache line is only read. */
static void add_pending(struct rvtlb_hart *hart, unsigned long asid, unsigned long range)
{
	unsigned long old = READ_ONCE(hart->pending[0]);
	unsigned long new = with_asid(old, asid);

	if (new != old && range && add_pending_range(hart, range))
		return;
	while (new != old && !try_cmpxchg(&hart->pending[0], &old, new))
		new = with_asid(old, asid);
}

static __always_inline bool needs_fence_now(struct rvtlb_hart *hart, struct mm_struct *mm,
					    enum rvtlb_recipients recipients)
{
	struct task_struct *successor;
	struct mm_struct *uses;

	if (recipients == RVTLB_TO_ALL)
		return true;

	uses = recipients == RVTLB_TO_HOLDERS ? READ_ONCE(hart->held) : READ_ONCE(hart->running);
	if (!((unsigned long)uses & RVTLB_BORROWS))
		return uses == mm || uses == RVTLB_ANY_MM;

	/* The hart forgets the task when it switches from it, and RCU frees it only after that. */
	successor = (void *)((unsigned long)uses & ~RVTLB_BORROWS);
	return successor && !READ_ONCE(successor->on_cpu);
}

static bool spare_hart(struct rvtlb_hart *hart, struct mm_struct *mm, unsigned long asid,
		       unsigned long range, enum rvtlb_recipients recipients)
{
	/* To interrupt is always safe, and then nothing needs to be left pending. */
	if (needs_fence_now(hart, mm, recipients))
		return false;

	add_pending(hart, asid, range);
	smp_mb();	/* B; pairs with C in rvtlb_lazy_arrive() */
	return !needs_fence_now(hart, mm, recipients);
}

unsigned int rvtlb_lazy_spare(struct cpumask *harts, struct mm_struct *mm,
			      const struct rvtlb_plan *plan, enum rvtlb_recipients recipients)
{
	unsigned long left, range = as_range(plan);
	unsigned int word, spared = 0;

	lockdep_assert_preemption_disabled();
	for_each_mask_word(word) {
		for (left = cpumask_bits(harts)[word]; left; left &= left - 1) {
			unsigned int cpu = word * BITS_PER_LONG + __ffs(left);

			if (spare_hart(per_cpu_ptr(&rvtlb_harts, cpu), mm, plan->asid, range,
				       recipients)) {
				__cpumask_clear_cpu(cpu, harts);
				spared++;
			}
		}
	}

	/* The caller may copy the page next, and must see the last stores of those we spared. */
	smp_acquire__after_ctrl_dep();
	return spared;
}

unsigned int rvtlb_lazy_spare_fence_i(struct cpumask *harts, struct mm_struct *mm)
{
	unsigned int cpu, spared = 0;

	lockdep_assert_preemption_disabled();
	for_each_cpu(cpu, harts) {
		struct rvtlb_hart *hart = per_cpu_ptr(&rvtlb_harts, cpu);

		if (rvtlb_lazy_runs_code(hart, mm))
			continue;
		if (!READ_ONCE(hart->pending_fence_i))
			WRITE_ONCE(hart->pending_fence_i, 1);
		smp_mb();	/* B, for code */
		if (!rvtlb_lazy_runs_code(hart, mm)) {
			__cpumask_clear_cpu(cpu, harts);
			spared++;
		}
	}
	return spared;
}

bool rvtlb_lazy_is_recipient(unsigned int cpu, struct mm_struct *mm,
			     enum rvtlb_recipients recipients)
{
	return needs_fence_now(per_cpu_ptr(&rvtlb_harts, cpu), mm, recipients);
}

static void fence(struct rvtlb_plan plan)
{
	plan.asid = rvtlb_plan_asid(plan.asid, &rvtlb_machine);
	rvtlb_fence(&plan);
	rvtlb_count_fences(&plan);
}

static void catch_up_on(struct rvtlb_plan plan)
{
	fence(plan);
	rvtlb_count(RVTLB_STAT_catchups, 1);
}

/* Fully ordered: the fences after it cover a sender that found its flush still there. */
static unsigned long take(unsigned long *pending)
{
	return READ_ONCE(*pending) ? xchg(pending, 0) : 0;
}

void rvtlb_lazy_catch_up(void)
{
	struct rvtlb_hart *hart = this_cpu_ptr(&rvtlb_harts);
	unsigned long *pending = hart->pending;
	unsigned long asids = take(&pending[0]), new_code;
	unsigned int i;

	if (asids == ALL_ASIDS)
		catch_up_on((struct rvtlb_plan) { .asid = RVTLB_NO_ASID });
	else
		for (; asids; asids >>= FIELD_BITS)
			catch_up_on((struct rvtlb_plan) { .asid = (asids & FIELD_MASK) - 1 });

	for (i = 1; i <= RVTLB_PENDING_RANGES; i++) {
		unsigned long range = take(&pending[i]);

		if (range)
			catch_up_on((struct rvtlb_plan) {
				.asid = range >> LENGTH_BITS & SATP_ASID_MASK,
				.start = range >> START_SHIFT & PAGE_MASK,
				.stride = PAGE_SIZE, .count = range & LENGTH_MASK,
			});
	}

	/* The code comes before its count; pairs with flush/code.c. */
	new_code = atomic_long_read_acquire(&rvtlb_new_code);
	if (take(&hart->pending_fence_i) || READ_ONCE(hart->code_seen) != new_code) {
		rvtlb_fence_i();
		WRITE_ONCE(hart->code_seen, new_code);
	}
}

void rvtlb_forget_tables(void)
{
	fence((struct rvtlb_plan) { .asid = RVTLB_NO_ASID });
}

void rvtlb_lazy_start(struct mm_struct *held)
{
	struct rvtlb_hart *hart = this_cpu_ptr(&rvtlb_harts);

	hart->followed = true;
	rvtlb_lazy_arrived(hart, held);
	rvtlb_lazy_borrow(NULL);
}

/* To senders, a hart that is not followed is for ever arriving. */
void rvtlb_lazy_stop(void)
{
	struct rvtlb_hart *hart = this_cpu_ptr(&rvtlb_harts);
	unsigned long flags;

	local_irq_save(flags);
	hart->followed = false;
	rvtlb_lazy_arrive(hart, RVTLB_ANY_MM);
	local_irq_restore(flags);
}

unsigned int rvtlb_lazy_nr_pending(void)
{
	unsigned int cpu, harts = 0;

	for_each_online_cpu(cpu)
		harts += rvtlb_has_pending(per_cpu_ptr(&rvtlb_harts, cpu));
	return harts;
}

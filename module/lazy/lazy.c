// SPDX-License-Identifier: GPL-2.0-only

#include <linux/atomic.h>

#include "fence/fence.h"
#include "fence/masks.h"
#include "fence/stats.h"
#include "lazy/lazy.h"

/*
 * A hart's pending flushes are one word, so that one load tells that it has none
 * and one exchange takes them all. The word has three fields, each an ASID plus one,
 * filled from the bottom. A fourth ASID collapses them into a flush of everything.
 */
#define FIELD_BITS	(SATP_ASID_BITS + 1)
#define FIELD_MASK	((1UL << FIELD_BITS) - 1)
#define NR_FIELDS	(BITS_PER_LONG / FIELD_BITS)
#define ALL_ASIDS	(~0UL)

DEFINE_PER_CPU_SHARED_ALIGNED(struct rvtlb_hart, rvtlb_harts);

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

/* If this flush is pending already, its cache line is only read. */
static void add_pending(struct rvtlb_hart *hart, unsigned long asid)
{
	unsigned long old = READ_ONCE(hart->pending);
	unsigned long new;

	do {
		new = with_asid(old, asid);
	} while (new != old && !try_cmpxchg(&hart->pending, &old, new));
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
		       enum rvtlb_recipients recipients)
{
	/* To interrupt is always safe, and then nothing needs to be left pending. */
	if (needs_fence_now(hart, mm, recipients))
		return false;

	add_pending(hart, asid);
	smp_mb();	/* B; pairs with C in rvtlb_lazy_arrive() */
	return !needs_fence_now(hart, mm, recipients);
}

unsigned int rvtlb_lazy_spare(struct cpumask *harts, struct mm_struct *mm, unsigned long asid,
			      enum rvtlb_recipients recipients)
{
	unsigned int word, spared = 0;
	unsigned long left;

	lockdep_assert_preemption_disabled();
	for_each_mask_word(word) {
		for (left = cpumask_bits(harts)[word]; left; left &= left - 1) {
			unsigned int cpu = word * BITS_PER_LONG + __ffs(left);

			if (spare_hart(per_cpu_ptr(&rvtlb_harts, cpu), mm, asid, recipients)) {
				__cpumask_clear_cpu(cpu, harts);
				spared++;
			}
		}
	}

	/* The caller may copy the page next, and must see the last stores of those we spared. */
	smp_acquire__after_ctrl_dep();
	return spared;
}

unsigned int rvtlb_lazy_sparable(struct cpumask *harts, struct mm_struct *mm,
				 enum rvtlb_recipients recipients)
{
	unsigned int cpu, sparable = 0;

	for_each_cpu(cpu, harts) {
		if (!needs_fence_now(per_cpu_ptr(&rvtlb_harts, cpu), mm, recipients)) {
			__cpumask_clear_cpu(cpu, harts);
			sparable++;
		}
	}
	return sparable;
}

static void flush_whole(unsigned long asid)
{
	struct rvtlb_plan plan = { .asid = asid };

	rvtlb_fence(&plan);
	rvtlb_count_fences(&plan);
	rvtlb_count(RVTLB_STAT_catchups, 1);
}

void rvtlb_lazy_catch_up(void)
{
	/* Fully ordered: the fences below cover a sender that found its ASID still here. */
	unsigned long pending = xchg(&this_cpu_ptr(&rvtlb_harts)->pending, 0);

	if (pending == ALL_ASIDS) {
		flush_whole(RVTLB_NO_ASID);
		return;
	}
	for (; pending; pending >>= FIELD_BITS)
		flush_whole((pending & FIELD_MASK) - 1);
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

	hart->followed = false;
	rvtlb_lazy_arrive(hart, RVTLB_ANY_MM);
}

unsigned int rvtlb_lazy_nr_pending(void)
{
	unsigned int cpu, harts = 0;

	for_each_online_cpu(cpu)
		harts += !!READ_ONCE(per_cpu_ptr(&rvtlb_harts, cpu)->pending);
	return harts;
}

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Deferring the flushes of harts that are not running an address space.
 *
 * The invariant: when a flush returns, each hart has either fenced, or will do so before
 * it next uses that address space.
 *
 * A hart uses leaf entries only while it runs the address space. But it may walk non-leaf
 * entries, speculatively, for as long as its satp holds the address space, even in lazy TLB
 * mode. For all that time the hart is one of the address space's "holders", and publishes
 * which mm it runs and which it holds. A sender looks only at the holders.
 *
 *	sender					hart, in switch_mm()
 *
 *	change the page tables			held = ANY, running = next
 *	smp_mb()	[A]			join the holders of next
 *	look at the holders			smp_mb()	[C]
 *	defer the flush on the other harts	run the deferred flushes of next
 *	smp_mb()	[B]			write satp
 *	look at the holders again		wmb()		[D]
 *	interrupt those that need it		held = next, and leave the holders of prev
 *
 * By B and C, either the sender sees the hart enter switch_mm() and interrupts it, or the hart
 * sees the deferred flush. By A, a hart that runs the deferred flush cannot reload the old entry,
 * even if an earlier sender recorded that flush. By D, a hart has left the old tables before
 * a sender can think so. That assumes what the kernel does when it frees a page directory:
 * no walk outlives the write to satp. tests/litmus/ has each pairing.
 *
 * A sender must look at the holders even if it finds the flush already deferred. A sender that
 * loses the race leaves a deferred flush on a running hart, which later senders must interrupt.
 */
#ifndef RVTLB_LAZY_H
#define RVTLB_LAZY_H

#include <linux/cache.h>
#include <linux/cpumask.h>
#include <linux/lockdep.h>
#include <linux/percpu.h>
#include <linux/sched.h>
#include <asm/csr.h>

#include "base/machine.h"
#include "fence/fence.h"
#include "fence/masks.h"
#include "lazy/deferred.h"

#define RVTLB_ANY_MM	((struct mm_struct *)0)	/* unknown, so no flush is deferred */
#define RVTLB_LAZY_TLB	((struct mm_struct *)1)	/* it runs the idle task or a kernel thread */
#define RVTLB_PARKED	((struct mm_struct *)1)	/* see park.h */

#define RVTLB_STALE_CODE	1	/* its instruction cache */
#define RVTLB_STALE_BATCH	2	/* its entire TLB; see isolated.h */

/**
 * struct rvtlb_hart - what one hart publishes to senders
 * @running: the address space whose user code it runs, RVTLB_LAZY_TLB or RVTLB_ANY_MM
 * @held: the address space in its satp, RVTLB_PARKED or RVTLB_ANY_MM
 * @code_seen: a value that rvtlb_new_code had before its last fence.i; see flush/code.c
 * @stale: what it has to flush before it runs any process: RVTLB_STALE_CODE, RVTLB_STALE_BATCH
 * @bit: its bit in the masks of its group, or 0 if its context switches are not tracked.
 *	Then both pointers are RVTLB_ANY_MM, and it is among the holders of every bucket.
 * @group: a copy of that group
 * @bucket: the one that has it among the holders; NULL while it is parked
 * @generation: of the last ASID that it has switched to; see rollover.h
 * @saved_satp: while it is parked, what the kernel has put in satp; otherwise 0
 * @idle_parks: how often in a row it has parked on going idle, with no gain; see park.h
 *
 * Senders set @stale, and @code_seen once the hart has fenced for them. Only the hart writes
 * the rest. The pointers to an mm hold no reference, and are only ever compared.
 */
struct rvtlb_hart {
	struct mm_struct *running;
	struct mm_struct *held;
	unsigned long code_seen;
	atomic_long_t stale;
	unsigned long bit;
	struct rvtlb_group group;
	struct rvtlb_bucket *bucket;
	unsigned long generation;
	unsigned long saved_satp;
	unsigned long idle_parks;
};

DECLARE_PER_CPU_SHARED_ALIGNED(struct rvtlb_hart, rvtlb_harts);

/* Counts the pages that were first mapped as code without a fence.i on every hart. */
extern atomic_long_t rvtlb_new_code;

/* Whether @cpu is among the @targets of a flush of @mm. The answer may be out of date at once. */
static __always_inline bool rvtlb_lazy_is_target(unsigned long cpu, struct mm_struct *mm,
						 enum rvtlb_targets targets)
{
	struct rvtlb_hart *hart = per_cpu_ptr(&rvtlb_harts, cpu);
	struct mm_struct *uses = targets == RVTLB_TO_HOLDERS ? READ_ONCE(hart->held) :
							       READ_ONCE(hart->running);

	return uses == mm || uses == RVTLB_ANY_MM;
}

/* Returns @harts, which is one @word of a cpumask, without those that must fence now. */
static __always_inline unsigned long
rvtlb_without_targets(unsigned long harts, unsigned long word, struct rvtlb_bucket *bucket,
		      struct mm_struct *mm, enum rvtlb_targets targets)
{
	unsigned long holders = harts & atomic_long_read(&bucket->holders);

	for (; holders; holders &= holders - 1)
		if (rvtlb_lazy_is_target(word * HARTS_PER_WORD + __ffs(holders), mm, targets))
			harts ^= holders & -holders;
	return harts;
}

/**
 * rvtlb_defer_flush() - defer a flush on the harts that are not its targets
 * @harts: other harts. Each hart whose flush is deferred is removed, and the caller has to
 *	interrupt the rest.
 * @mm: the address space
 * @plan: the fences, which a hart may later run as a full flush of the ASID; not RVTLB_TO_ALL
 *
 * Its time grows with the number of harts that hold @mm, not with the number of deferrals.
 *
 * Context: Preemption is off. The caller has made its change and passed barrier A.
 * Return: The number of harts whose flush was deferred.
 */
static __always_inline unsigned long rvtlb_defer_flush(struct cpumask *harts, struct mm_struct *mm,
						       const struct rvtlb_plan *plan)
{
	unsigned long word, count = 0;

	lockdep_assert_preemption_disabled();
	for_each_mask_word(word) {
		const struct rvtlb_group *group = &rvtlb_groups[word];
		struct rvtlb_bucket *bucket = rvtlb_bucket(group, mm);
		unsigned long deferred = cpumask_bits(harts)[word];

		/* Interrupting a hart is always safe, and leaves no deferred flush to record. */
		deferred = rvtlb_without_targets(deferred, word, bucket, mm, plan->targets);
		if (!deferred)
			continue;

		rvtlb_deferred_add(group, bucket, rvtlb_asid(mm), plan, deferred);
		smp_mb();	/* B; pairs with C in rvtlb_lazy_take_up() */
		deferred = rvtlb_without_targets(deferred, word, bucket, mm, plan->targets);
		/* The caller may copy the page next, so it must see those harts' last stores. */
		smp_acquire__after_ctrl_dep();

		cpumask_bits(harts)[word] &= ~deferred;
		count += hweight_long(deferred);
	}
	return count;
}

/**
 * rvtlb_defer_fence_i() - have every other hart execute fence.i when it next switches to an mm
 * @mm: the address space
 *
 * The kernel keeps such a mask too. But its switch_mm() does not look at that if the mm stays the
 * same, and its prctl can clear a hart's bit with no fence.i.
 *
 * Context: Preemption is off. The caller has changed the code and passed barrier A.
 */
void rvtlb_defer_fence_i(struct mm_struct *mm);

/**
 * rvtlb_defer_fence_i_if_idle() - defer a fence.i on the harts that run no user code
 * @harts: other harts. Each hart whose fence.i is deferred is removed.
 *
 * Another process may be running the code that has changed, and rely on the kernel to reach
 * its hart. So each hart fences now, or before it next runs any process.
 *
 * Context: Preemption is off. The caller has changed the code and passed barrier A.
 */
void rvtlb_defer_fence_i_if_idle(struct cpumask *harts);

/**
 * rvtlb_lazy_runs_code() - whether a hart may run user code without a switch_mm() first
 * @hart: any hart
 * @mm: the address space of that code, or RVTLB_ANY_MM
 *
 * Context: Any.
 * Return: true if so.
 */
static inline bool rvtlb_lazy_runs_code(struct rvtlb_hart *hart, struct mm_struct *mm)
{
	struct mm_struct *runs = READ_ONCE(hart->running);

	return runs != RVTLB_LAZY_TLB && (runs == mm || runs == RVTLB_ANY_MM || mm == RVTLB_ANY_MM);
}

/* The rest is for track.c and park.c. Each function acts on this hart, with preemption off. */

/*
 * Let senders defer this hart's flushes. The hooks are in place, and interrupts are off.
 * Returns false, with nothing done, if satp has other tables than the task's: in exec, or in EFI.
 */
bool rvtlb_lazy_start(void);

/* Flush everything, unpark, and have senders interrupt it for every flush from now on. */
void rvtlb_lazy_stop(void);

/* Run this hart's deferred flushes for @mm. Interrupts are off. */
void rvtlb_run_deferred(struct mm_struct *mm);

/* Flush enough to cover every deferred flush of this hart, but leave their records in place. */
void rvtlb_lazy_flush_everything(void);

/* Flush its entire TLB. */
void rvtlb_forget_tables(void);

/*
 * Whether the kernel has really put @mm into this hart's satp. An EFI call has not. Nor has exec,
 * which makes @mm the active one first, and with PREEMPT_RT can be preempted in between.
 */
static __always_inline bool rvtlb_has_loaded(const struct rvtlb_hart *hart, struct mm_struct *mm)
{
	return ((hart->saved_satp ?: csr_read(CSR_SATP)) & SATP_PPN) == virt_to_pfn(mm->pgd);
}

/* Write satp behind the kernel's back. Returns what it was. */
static __always_inline unsigned long rvtlb_swap_tables(unsigned long satp)
{
	bool has_asids = rvtlb_machine.asid_bits;
	unsigned long old = csr_swap(CSR_SATP, satp);

	/* Without ASIDs, what was cached from the old tables would pass for the new. */
	if (unlikely(!has_asids))
		rvtlb_forget_tables();
	return old;
}

static __always_inline void rvtlb_unpark(struct rvtlb_hart *hart)
{
	if (hart->saved_satp) {
		rvtlb_swap_tables(hart->saved_satp);
		hart->saved_satp = 0;
	}
}

/*
 * Publish that this hart may hold any mm, join the holders of @mm, run the deferred flushes,
 * and unpark. Returns the bucket, for rvtlb_lazy_satp_written().
 */
static __always_inline struct rvtlb_bucket *rvtlb_lazy_take_up(struct rvtlb_hart *hart,
							       struct mm_struct *mm)
{
	struct rvtlb_bucket *bucket = rvtlb_bucket(&hart->group, mm);

	lockdep_assert_irqs_disabled();
	WRITE_ONCE(hart->held, RVTLB_ANY_MM);
	/* All harts of the process share that line, so it is written only when a hart arrives. */
	if (hart->bucket != bucket)
		atomic_long_or(hart->bit, &bucket->holders);
	smp_mb();	/* C; pairs with B in rvtlb_defer_flush() */
	if (unlikely(rvtlb_deferred_on(&hart->group, bucket, rvtlb_asid(mm)) & hart->bit ||
		     atomic_long_read(&hart->stale) ||
		     READ_ONCE(hart->code_seen) != atomic_long_read(&rvtlb_new_code)))
		rvtlb_run_deferred(mm);
	rvtlb_unpark(hart);
	return bucket;
}

/* Prepare to run @next. Call this before the kernel's switch_mm(), even for the same mm. */
static __always_inline struct rvtlb_bucket *rvtlb_enter_switch_mm(struct rvtlb_hart *hart,
								  struct mm_struct *prev,
								  struct mm_struct *next)
{
	/* A parked hart has not run the deferred flushes of @prev, so must not restore its satp. */
	if (prev != next) {
		hart->saved_satp = 0;
		hart->idle_parks = 0;
	}
	/* The last task's accesses come first; pairs with the end of rvtlb_defer_flush(). */
	smp_store_release(&hart->running, next);
	return rvtlb_lazy_take_up(hart, next);
}

/* Publish that this hart holds only @next, of @bucket, now that satp has been written. */
static __always_inline void rvtlb_lazy_satp_written(struct rvtlb_hart *hart, struct mm_struct *next,
						    struct rvtlb_bucket *bucket)
{
	wmb();		/* D; to a fence, a write to satp is device output */
	WRITE_ONCE(hart->held, next);
	if (hart->bucket && hart->bucket != bucket)
		atomic_long_andnot(hart->bit, &hart->bucket->holders);
	hart->bucket = bucket;
}

/* Publish that this hart enters lazy TLB mode: the idle task or a kernel thread runs next. */
static __always_inline void rvtlb_enter_lazy_tlb(struct rvtlb_hart *hart)
{
	/* As in rvtlb_enter_switch_mm(). */
	smp_store_release(&hart->running, RVTLB_LAZY_TLB);
}

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sparing harts that are not running an address space.
 *
 * The invariant: when a flush returns, each hart has either fenced, or owes a
 * fence for that ASID and cannot use the stale entries before it pays.
 *
 * A hart uses leaf entries only while it runs the address space. But it may
 * follow non-leaf entries, speculatively, for as long as satp holds it: in the
 * idle loop too. So it publishes both, and a sender looks at the one that
 * matters to its flush.
 *
 *	sender					hart, in switch_mm()
 *
 *	change the page tables			held = ANY, running = next
 *	smp_mb()	[A]			smp_mb()	[C]
 *	add the ASID to the hart's debts	take the debts, and fence
 *	smp_mb()	[B]			write satp
 *	look at running, or at held		wmb()		[D]
 *						held = next
 *
 * By B and C, the sender sees the hart arrive and interrupts it, or the hart
 * sees the debt. By A, a hart that pays afterwards cannot load the old entry
 * again, even if the debt was there already. By D, a hart has let go of the old
 * tables before a sender can think so. That assumes what the kernel does when
 * it frees a page directory: no walk outlives the write to satp.
 *
 * A debt names no mm, which could be freed, and may outlive its own. Every
 * switch_mm() pays every debt, so it is gone before the hart loads that ASID for
 * anyone.
 */
#ifndef RVTLB_LAZY_H
#define RVTLB_LAZY_H

#include <linux/cache.h>
#include <linux/cpumask.h>
#include <linux/percpu.h>
#include <linux/sched.h>

#include "fence/plan.h"

#define RVTLB_ANY_MM	((struct mm_struct *)0)	/* unknown, so never spared */

/*
 * A hart that only borrows satp has this bit set in @running. With it goes the
 * task that takes over from a user task, if any: the scheduler tells us early,
 * and perf may read the user task's stack until that one is on the CPU.
 */
#define RVTLB_BORROWS	1UL

/* Pointers to an mm are only ever compared. */
struct rvtlb_hart {
	struct mm_struct *running;
	struct mm_struct *held;
	unsigned long pending;		/* see lazy.c; 0 is none */
	bool followed;			/* or both pointers stay RVTLB_ANY_MM */
};

DECLARE_PER_CPU_SHARED_ALIGNED(struct rvtlb_hart, rvtlb_harts);

/* For senders. They remove from @harts those that can be spared, and say how many. */
unsigned int rvtlb_lazy_spare(struct cpumask *harts, struct mm_struct *mm, unsigned long asid,
			      enum rvtlb_recipients recipients);
unsigned int rvtlb_lazy_sparable(struct cpumask *harts, struct mm_struct *mm,
				 enum rvtlb_recipients recipients);

unsigned int rvtlb_lazy_nr_pending(void);

/* The rest is about this hart, with preemption off. */
void rvtlb_lazy_start(struct mm_struct *held);
void rvtlb_lazy_stop(void);
void rvtlb_lazy_catch_up(void);

/* Before the kernel's switch_mm(), even if the address space stays the same. */
static __always_inline void rvtlb_lazy_arrive(struct rvtlb_hart *hart, struct mm_struct *next)
{
	WRITE_ONCE(hart->held, RVTLB_ANY_MM);
	/* The last task's accesses come first; pairs with the end of rvtlb_lazy_spare(). */
	smp_store_release(&hart->running, next);
	smp_mb();	/* C; pairs with B in rvtlb_lazy_spare() */
	if (unlikely(READ_ONCE(hart->pending)))
		rvtlb_lazy_catch_up();
}

/* And after it. */
static __always_inline void rvtlb_lazy_arrived(struct rvtlb_hart *hart, struct mm_struct *next)
{
	wmb();		/* D; to a fence, a write to satp is device output */
	WRITE_ONCE(hart->held, next);
}

/* The idle loop or a kernel thread is next. @successor is that task, if a user task was last. */
static __always_inline void rvtlb_lazy_borrow(struct task_struct *successor)
{
	struct rvtlb_hart *hart = this_cpu_ptr(&rvtlb_harts);

	if (!hart->followed)
		return;
	/* As in rvtlb_lazy_arrive(). */
	smp_store_release(&hart->running, (void *)((unsigned long)successor | RVTLB_BORROWS));
}

#endif

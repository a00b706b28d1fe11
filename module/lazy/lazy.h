/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sparing harts that are not running an address space.
 *
 * The invariant: when a flush returns, each hart has either fenced, or has a
 * flush of that ASID pending and cannot use the stale entries before it catches up.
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
 *	add the ASID to the hart's pending	take pending, and fence
 *	smp_mb()	[B]			write satp
 *	look at running, or at held		wmb()		[D]
 *						held = next
 *
 * By B and C, the sender sees the hart arrive and interrupts it, or the hart
 * sees the pending flush. By A, a hart that catches up afterwards cannot load the
 * old entry again, even if that flush was pending already. By D, a hart has let go
 * of the old tables before a sender can think so. That assumes what the kernel
 * does when it frees a page directory: no walk outlives the write to satp.
 *
 * A pending flush names no mm, which could be freed, and may outlive its own.
 * Every switch_mm() catches up on all of them, so it is gone before the hart loads
 * that ASID for anyone.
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
#include "fence/plan.h"

#define RVTLB_ANY_MM	((struct mm_struct *)0)	/* unknown, so the hart is never spared */
#define RVTLB_BORROWS	1UL			/* see @running below */
#define RVTLB_PARKED	((struct mm_struct *)RVTLB_BORROWS)	/* see park.h */

#define RVTLB_PENDING_RANGES	4

/**
 * struct rvtlb_hart - what one hart publishes to senders
 * @running: the address space whose user code it runs, or RVTLB_ANY_MM. While it
 *	only borrows satp, this is RVTLB_BORROWS, or'ed with the task that is taking
 *	over from a user task, if one is. The scheduler tells us of that switch early,
 *	and perf may read the user task's stack until its successor is on the CPU.
 * @held: the address space in its satp, RVTLB_PARKED or RVTLB_ANY_MM
 * @pending: the flushes that it has been spared, encoded as lazy.c says; 0 for none.
 *	The first word has whole ASIDs, and each of the others a range of a few pages.
 *	The protocol holds for each word by itself.
 * @pending_fence_i: one more such word, which is 1 if it has been spared a fence.i
 * @code_seen: a value that rvtlb_new_code had before its last fence.i; see flush/code.c
 * @followed: its context switches are seen; if not, both pointers are RVTLB_ANY_MM
 * @borrowed_satp: while it is parked, what the kernel has put in satp; otherwise 0
 * @borrowed: while it is parked, what @held was
 *
 * Senders add to what is pending, atomically, and set @code_seen once the hart has
 * fenced for them. Only the hart itself writes the rest.
 * The pointers to an mm hold no reference, and are only ever compared.
 */
struct rvtlb_hart {
	struct mm_struct *running;
	struct mm_struct *held;
	unsigned long pending[1 + RVTLB_PENDING_RANGES];
	unsigned long pending_fence_i;
	unsigned long code_seen;
	bool followed;
	unsigned long borrowed_satp;
	struct mm_struct *borrowed;
};

DECLARE_PER_CPU_SHARED_ALIGNED(struct rvtlb_hart, rvtlb_harts);

/* Counts the pages that were first mapped as code without a fence.i on every hart. */
extern atomic_long_t rvtlb_new_code;

/**
 * rvtlb_lazy_spare() - leave a flush pending on the harts that are not its recipients
 * @harts: other harts; those that are spared are removed, and the caller has to
 *	interrupt the rest
 * @mm: the address space
 * @plan: the fences; the catch-up may be a whole flush of its ASID instead
 * @recipients: which harts cannot be spared
 *
 * Context: Preemption is off. The caller has changed the tables and passed barrier A.
 * Return: How many were spared.
 */
unsigned int rvtlb_lazy_spare(struct cpumask *harts, struct mm_struct *mm,
			      const struct rvtlb_plan *plan, enum rvtlb_recipients recipients);

/**
 * rvtlb_lazy_spare_fence_i() - leave a fence.i pending on the harts that do not run some code
 * @harts: as for rvtlb_lazy_spare()
 * @mm: the address space that has the code
 *
 * Context: Preemption is off. The caller has changed the code and passed barrier A.
 * Return: How many were spared.
 */
unsigned int rvtlb_lazy_spare_fence_i(struct cpumask *harts, struct mm_struct *mm);

/**
 * rvtlb_lazy_runs_code() - whether a hart may run user code without a switch_mm() first
 * @hart: any hart
 * @mm: the address space of that code, or RVTLB_ANY_MM
 *
 * Once the scheduler has chosen a successor, the last task runs no more user code.
 *
 * Context: Any.
 * Return: true if so.
 */
static inline bool rvtlb_lazy_runs_code(struct rvtlb_hart *hart, struct mm_struct *mm)
{
	struct mm_struct *runs = READ_ONCE(hart->running);

	if ((unsigned long)runs & RVTLB_BORROWS)
		return false;
	return runs == mm || runs == RVTLB_ANY_MM || mm == RVTLB_ANY_MM;
}

/**
 * rvtlb_lazy_is_recipient() - whether rvtlb_lazy_spare() would leave a hart to be interrupted
 * @cpu: another hart
 * @mm: the address space
 * @recipients: which harts could not be spared
 *
 * This is for profile=on. It leaves no flush pending, so the hart still needs the fence.
 *
 * Context: Preemption is off.
 * Return: true if so.
 */
bool rvtlb_lazy_is_recipient(unsigned int cpu, struct mm_struct *mm,
			     enum rvtlb_recipients recipients);

/**
 * rvtlb_lazy_nr_pending() - count the online harts that have a flush pending
 *
 * Context: Any.
 * Return: That number, which may be out of date at once.
 */
unsigned int rvtlb_lazy_nr_pending(void);

/* Whether @hart, which may be any, has a flush pending. */
static __always_inline bool rvtlb_has_pending(struct rvtlb_hart *hart)
{
	return READ_ONCE(hart->pending[0]) | READ_ONCE(hart->pending[1]) |
	       READ_ONCE(hart->pending[2]) | READ_ONCE(hart->pending[3]) |
	       READ_ONCE(hart->pending[4]) | READ_ONCE(hart->pending_fence_i);
}

static_assert(RVTLB_PENDING_RANGES == 4);

/* Whether a page has become code since the last fence.i of @hart. */
static __always_inline bool rvtlb_misses_code(struct rvtlb_hart *hart)
{
	return READ_ONCE(hart->code_seen) != atomic_long_read(&rvtlb_new_code);
}

/* The rest is for follow.c and park.c. Each is about this hart, and preemption is off. */

/* Let senders spare it. The hooks are in place, and we are a kernel thread that borrows @held. */
void rvtlb_lazy_start(struct mm_struct *held);

/* Catch up, unpark, and have senders interrupt it for every flush from now on. */
void rvtlb_lazy_stop(void);

/* Execute every flush that is pending on it. */
void rvtlb_lazy_catch_up(void);

/* Flush all that it has cached of user addresses, on a machine without ASIDs. */
void rvtlb_forget_tables(void);

/* Write satp behind the kernel's back. Returns what it was. */
static __always_inline unsigned long rvtlb_swap_tables(unsigned long satp)
{
	unsigned long old = csr_swap(CSR_SATP, satp);

	/* Without ASIDs, what was cached from the old tables would pass for the new. */
	if (!rvtlb_machine.asid_bits)
		rvtlb_forget_tables();
	return old;
}

/*
 * Publish that it runs @next and may hold anything, catch up, and unpark. This comes
 * before the kernel's switch_mm(), even if the address space stays the same.
 */
static __always_inline void rvtlb_lazy_arrive(struct rvtlb_hart *hart, struct mm_struct *next)
{
	lockdep_assert_irqs_disabled();
	WRITE_ONCE(hart->held, RVTLB_ANY_MM);
	/* The last task's accesses come first; pairs with the end of rvtlb_lazy_spare(). */
	smp_store_release(&hart->running, next);
	smp_mb();	/* C; pairs with B in rvtlb_lazy_spare() */
	if (unlikely(rvtlb_has_pending(hart) || rvtlb_misses_code(hart)))
		rvtlb_lazy_catch_up();
	if (hart->borrowed_satp) {
		rvtlb_swap_tables(hart->borrowed_satp);
		hart->borrowed_satp = 0;
	}
}

/* Publish that it holds only @next, after the kernel's switch_mm(). */
static __always_inline void rvtlb_lazy_arrived(struct rvtlb_hart *hart, struct mm_struct *next)
{
	wmb();		/* D; to a fence, a write to satp is device output */
	WRITE_ONCE(hart->held, next);
}

/*
 * Publish that it runs no address space: the idle loop or a kernel thread is next.
 * @successor is that task, if a user task was last.
 */
static __always_inline void rvtlb_lazy_borrow(struct task_struct *successor)
{
	struct rvtlb_hart *hart = this_cpu_ptr(&rvtlb_harts);

	if (!hart->followed)
		return;
	/* As in rvtlb_lazy_arrive(). */
	smp_store_release(&hart->running, (void *)((unsigned long)successor | RVTLB_BORROWS));
}

#endif

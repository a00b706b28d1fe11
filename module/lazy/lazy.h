/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sparing harts that are not running an address space.
 *
 * The invariant: when a flush returns, each hart has either fenced, or will do so before
 * it next uses that address space.
 *
 * A hart uses leaf entries only while it runs the address space. But it may follow
 * non-leaf entries, speculatively, for as long as satp holds it: in the idle loop too.
 * So a hart is among the address space's holders for all that time, and says what it runs
 * and what it holds. A sender looks at the holders alone.
 *
 *	sender					hart, in switch_mm()
 *
 *	change the page tables			held = ANY, running = next
 *	smp_mb()	[A]			join the holders of next
 *	look at the holders			smp_mb()	[C]
 *	leave the flush pending on the rest	take what is pending for next, and fence
 *	smp_mb()	[B]			write satp
 *	look at the holders again		wmb()		[D]
 *	interrupt those that need it		held = next, and leave the holders of prev
 *
 * By B and C, the sender sees the hart arrive and interrupts it, or the hart sees the
 * pending flush. By A, a hart that catches up afterwards cannot load the old entry again,
 * even if that flush was pending already. By D, a hart has let go of the old tables before
 * a sender can think so. That assumes what the kernel does when it frees a page directory:
 * no walk outlives the write to satp. tests/litmus/ has each pairing.
 *
 * A pending flush never stands in for a look at the holders. A sender that loses the race
 * leaves one on a hart that is running, and a later sender still has to interrupt that hart.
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
#include "lazy/pending.h"

#define RVTLB_ANY_MM	((struct mm_struct *)0)	/* unknown, so the hart is never spared */
#define RVTLB_BORROWS	1UL			/* see @running below */
#define RVTLB_PARKED	((struct mm_struct *)RVTLB_BORROWS)	/* see park.h */

/**
 * struct rvtlb_hart - what one hart publishes to senders
 * @running: the address space whose user code it runs, or RVTLB_ANY_MM. While it
 *	only borrows satp, this is RVTLB_BORROWS, or'ed with the task that is taking
 *	over from a user task, if one is. A tracepoint tells us of that switch early,
 *	and perf may read the user task's stack until its successor is on the CPU.
 * @held: the address space in its satp, RVTLB_PARKED or RVTLB_ANY_MM
 * @code_seen: a value that rvtlb_new_code had before its last fence.i; see flush/code.c
 * @bit: its bit in the masks of its group, or 0 if its context switches are not followed.
 *	Then both pointers are RVTLB_ANY_MM, and it is among the holders of every bucket.
 * @group: a copy of that group
 * @bucket: the one that has it among the holders; NULL while it is parked
 * @borrowed_satp: while it is parked, what the kernel has put in satp; otherwise 0
 *
 * Senders set @code_seen once the hart has fenced for them. Only the hart itself writes
 * the rest. The pointers to an mm hold no reference, and are only ever compared.
 */
struct rvtlb_hart {
	struct mm_struct *running;
	struct mm_struct *held;
	unsigned long code_seen;
	unsigned long bit;
	struct rvtlb_group group;
	struct rvtlb_bucket *bucket;
	unsigned long borrowed_satp;
};

DECLARE_PER_CPU_SHARED_ALIGNED(struct rvtlb_hart, rvtlb_harts);

/* Counts the pages that were first mapped as code without a fence.i on every hart. */
extern atomic_long_t rvtlb_new_code;

/**
 * rvtlb_lazy_spare() - leave a flush pending on the harts that are not its recipients
 * @harts: other harts; those that are spared are removed, and the caller has to
 *	interrupt the rest
 * @mm: the address space
 * @plan: the fences, for which the catch-up may be a whole flush of the ASID; NULL for fence.i
 * @recipients: which harts cannot be spared; not RVTLB_TO_ALL
 *
 * Its time grows with the harts that hold @mm, and not with those that are spared.
 *
 * Context: Preemption is off. The caller has made its change and passed barrier A.
 * Return: How many were spared.
 */
unsigned int rvtlb_lazy_spare(struct cpumask *harts, struct mm_struct *mm,
			      const struct rvtlb_plan *plan, enum rvtlb_recipients recipients);

/**
 * rvtlb_lazy_spare_all() - the same, and count them, if no hart of a mask holds the address space
 * @harts: other harts, of the first group
 * @mm: the address space
 * @start: of the range
 * @pages: from rvtlb_pending_pages()
 *
 * Context: Interrupts are off. The caller has changed user mappings and passed barrier A.
 * Return: true if all were spared. Otherwise none was.
 */
bool rvtlb_lazy_spare_all(unsigned long harts, struct mm_struct *mm, unsigned long start,
			  unsigned int pages);

/**
 * rvtlb_lazy_all_run() - whether each of some harts is running an address space
 * @harts: of the first group
 * @mm: the address space
 *
 * Context: Any. The answer may be out of date at once, so it is only a reason to interrupt.
 * Return: true if so.
 */
static __always_inline bool rvtlb_lazy_all_run(unsigned long harts, struct mm_struct *mm)
{
	for (; harts; harts &= harts - 1)
		if (READ_ONCE(per_cpu_ptr(&rvtlb_harts, __ffs(harts))->running) != mm)
			return false;
	return true;
}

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
 * @recipients: as for that function
 *
 * This is for profile=on. It leaves no flush pending, so the hart still needs the fence.
 *
 * Context: Preemption is off.
 * Return: true if so.
 */
bool rvtlb_lazy_is_recipient(unsigned int cpu, struct mm_struct *mm,
			     enum rvtlb_recipients recipients);

/**
 * rvtlb_lazy_nr_pending() - count the harts that are followed and have a flush pending
 *
 * Context: Any. It reads a word for each ASID.
 * Return: That number, which may be out of date at once.
 */
unsigned int rvtlb_lazy_nr_pending(void);

/* The rest is for follow.c and park.c. Each is about this hart, and preemption is off. */

/* Let senders spare it. The hooks are in place, and we are a kernel thread that borrows @held. */
void rvtlb_lazy_start(struct mm_struct *held);

/* Flush everything, unpark, and have senders interrupt it for every flush from now on. */
void rvtlb_lazy_stop(void);

/* Execute what it has pending for @mm. Interrupts are off. */
void rvtlb_lazy_catch_up(struct mm_struct *mm);

/* Do as much as all that it may have pending, for any address space, and take none of it. */
void rvtlb_lazy_flush_everything(void);

/* Flush all that it has cached of user addresses, on a machine without ASIDs. */
void rvtlb_forget_tables(void);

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
	if (hart->borrowed_satp) {
		rvtlb_swap_tables(hart->borrowed_satp);
		hart->borrowed_satp = 0;
	}
}

/*
 * Publish that it may hold anything, join the holders of @mm, catch up, and unpark.
 * Returns the bucket, for rvtlb_lazy_arrived().
 */
static __always_inline struct rvtlb_bucket *rvtlb_lazy_take_up(struct rvtlb_hart *hart,
							       struct mm_struct *mm)
{
	struct rvtlb_bucket *bucket = rvtlb_bucket(&hart->group, mm);

	lockdep_assert_irqs_disabled();
	WRITE_ONCE(hart->held, RVTLB_ANY_MM);
	atomic_long_or(hart->bit, &bucket->holders);
	smp_mb();	/* C; pairs with B in rvtlb_lazy_spare() */
	if (unlikely(rvtlb_pending_on(&hart->group, bucket, rvtlb_asid(mm)) & hart->bit ||
		     READ_ONCE(hart->code_seen) != atomic_long_read(&rvtlb_new_code)))
		rvtlb_lazy_catch_up(mm);
	rvtlb_unpark(hart);
	return bucket;
}

/* The same to run @next. It comes before the kernel's switch_mm(), even for the same mm. */
static __always_inline struct rvtlb_bucket *rvtlb_lazy_arrive(struct rvtlb_hart *hart,
							      struct mm_struct *prev,
							      struct mm_struct *next)
{
	/* It has not caught up on @prev, so from parking it has to go straight to @next. */
	if (prev != next)
		hart->borrowed_satp = 0;
	/* The last task's accesses come first; pairs with the end of rvtlb_lazy_spare(). */
	smp_store_release(&hart->running, next);
	return rvtlb_lazy_take_up(hart, next);
}

/* Publish that it holds only @next, of @bucket, now that satp has been written. */
static __always_inline void rvtlb_lazy_arrived(struct rvtlb_hart *hart, struct mm_struct *next,
					       struct rvtlb_bucket *bucket)
{
	wmb();		/* D; to a fence, a write to satp is device output */
	WRITE_ONCE(hart->held, next);
	if (hart->bucket && hart->bucket != bucket)
		atomic_long_andnot(hart->bit, &hart->bucket->holders);
	hart->bucket = bucket;
}

/*
 * Publish that it runs no address space: the idle loop or a kernel thread is next.
 * @successor is that task, if a user task is still on the CPU.
 */
static __always_inline void rvtlb_lazy_borrow(struct rvtlb_hart *hart,
					      struct task_struct *successor)
{
	/* As in rvtlb_lazy_arrive(). */
	smp_store_release(&hart->running, (void *)((unsigned long)successor | RVTLB_BORROWS));
}

#endif

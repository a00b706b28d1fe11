/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Parking: a hart in lazy TLB mode switches to page tables that map nothing but the
 * kernel. The hart then holds no address space, so every flush of user addresses can
 * be deferred on it.
 *
 *	parking					in switch_mm(): see lazy.h
 *
 *	write satp, and keep its old value	join the holders
 *	without ASIDs, fence			smp_mb()	[C]
 *	wmb()		[D]			run the deferred flushes
 *	held = PARKED, and leave the holders	write satp
 *
 * The kernel is not told. It still takes the hart to be in lazy TLB mode on the old mm,
 * and so keeps that mm's root table alive, and its ASID across a rollover. The kernel's
 * switch_mm() does not write satp if the same mm comes back, so in that case we do.
 */
#ifndef RVTLB_PARK_H
#define RVTLB_PARK_H

#include "fence/stats.h"
#include "lazy/lazy.h"
#include "lazy/tables.h"

extern unsigned long rvtlb_may_park;

/**
 * rvtlb_parking_set() - let harts park, or have them all come back
 * @allowed: which
 *
 * With ASIDs a hart parks when it goes idle, and harts already in lazy TLB mode park at once.
 * Without ASIDs that would cost two full flushes for each sleep, so a hart parks only
 * when rvtlb_park_and_fence() has to interrupt it anyway.
 *
 * Context: It sends IPIs. The caller serialises.
 */
void rvtlb_parking_set(bool allowed);

/* It is not enough that the task has no mm: an EFI call runs on tables of its own. */
static __always_inline bool rvtlb_in_lazy_tlb(struct rvtlb_hart *hart)
{
	return (unsigned long)READ_ONCE(hart->running) & RVTLB_LAZY_TLB;
}

/**
 * rvtlb_park() - park this hart, if it may park and has not yet
 * @hart: this hart
 *
 * Context: Interrupts are off. The hart is in lazy TLB mode, and the last user task is off the CPU.
 * Return: Whether it has parked just now.
 */
static __always_inline bool rvtlb_park(struct rvtlb_hart *hart)
{
	lockdep_assert_irqs_disabled();
	if (hart->saved_satp || !READ_ONCE(rvtlb_may_park))
		return false;

	hart->saved_satp = rvtlb_swap_tables(rvtlb_kernel_satp);
	rvtlb_lazy_satp_written(hart, RVTLB_PARKED, NULL);
	this_cpu_ptr(&rvtlb_cpu_counts)->counts.stats[RVTLB_STAT_parks]++;
	return true;
}

/* Call rvtlb_park() if this hart is in lazy TLB mode. */
static __always_inline bool rvtlb_park_if_lazy_tlb(void)
{
	struct rvtlb_hart *hart = this_cpu_ptr(&rvtlb_harts);

	return rvtlb_in_lazy_tlb(hart) && rvtlb_park(hart);
}

/**
 * rvtlb_any_would_park() - whether rvtlb_park_and_fence() is worth its IPI
 * @harts: those that a flush has to interrupt
 *
 * Context: A machine without ASIDs. The answer may be out of date at once, and decides
 * nothing about safety.
 * Return: true if parking is allowed, and one of @harts is in lazy TLB mode.
 */
bool rvtlb_any_would_park(const struct cpumask *harts);

/**
 * rvtlb_park_and_fence() - rvtlb_remote_fence() by IPI, which also parks harts in lazy TLB mode
 * @plans: the fences
 * @harts: online harts, perhaps this one too
 *
 * Context: Preemption is off, and rvtlb_may_ipi() holds.
 */
void rvtlb_park_and_fence(const struct rvtlb_plans *plans, const struct cpumask *harts);

#endif

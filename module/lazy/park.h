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
 *
 * A hart parks at two moments:
 *
 * - When it goes idle, if there are ASIDs. That costs two writes to satp and two to the holders,
 *   and gains nothing unless tables change. So with park=auto, a hart gives that up once it has
 *   come back to the same mm many times in a row, and has found no full flush deferred.
 * - When a change of tables has to interrupt it in lazy TLB mode. It then parks on going idle
 *   again. Without ASIDs, where parking costs two full flushes, this is the only moment.
 */
#ifndef RVTLB_PARK_H
#define RVTLB_PARK_H

#include "fence/stats.h"
#include "lazy/lazy.h"
#include "lazy/tables.h"

extern unsigned long rvtlb_may_park, rvtlb_max_idle_parks;

/**
 * rvtlb_parking_set() - say when harts park, or have them all come back
 * @park: as the knob
 * @by_ipi: whether flushes may use rvtlb_park_and_fence(). If not, "auto" is the same as "on".
 *
 * Context: It sends IPIs, so that harts in lazy TLB mode follow at once. The caller serialises.
 */
void rvtlb_parking_set(enum rvtlb_park park, bool by_ipi);

/* It is not enough that the task has no mm: an EFI call runs on tables of its own. */
static __always_inline bool rvtlb_in_lazy_tlb(struct rvtlb_hart *hart)
{
	return READ_ONCE(hart->running) == RVTLB_LAZY_TLB;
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

/* Whether one of @harts is in lazy TLB mode. That decides nothing about safety. */
bool rvtlb_any_would_park(const struct cpumask *harts);

/**
 * rvtlb_park_and_fence() - rvtlb_remote_fence() by IPI, which also parks harts in lazy TLB mode
 * @plans: the fences
 * @harts: online harts, perhaps this one too
 *
 * Context: Preemption is off, and rvtlb_may_ipi() holds.
 */
void rvtlb_park_and_fence(const struct rvtlb_plan *plans, const struct cpumask *harts);

#endif

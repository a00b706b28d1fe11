/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * After the ASIDs roll over, the kernel's switch_mm() writes satp first, and flushes the TLB a
 * few instructions later. If that very call gives the mm an ASID, we cannot have run the ASID's
 * deferred flushes beforehand. The hart could then follow, speculatively, an entry of the
 * ASID's last user into a freed table.
 *
 * So the hart flushes everything first, unless the mm and the hart both have the newest generation
 * of ASIDs. That leaves only a rollover which another hart makes during the call.
 */
#ifndef RVTLB_ROLLOVER_H
#define RVTLB_ROLLOVER_H

#include "lazy/lazy.h"

/* The newest generation that any hart has switched to. */
extern atomic_long_t rvtlb_newest_generation;

/* It is 0 for an mm that has had no ASID yet, and on a kernel that uses none. */
static __always_inline unsigned long rvtlb_generation(struct mm_struct *mm)
{
	return atomic_long_read(&mm->context.id) & ~ASID_MASK(rvtlb_machine.asid_bits);
}

/* Whether a switch to @next may meet a rollover that @hart has not flushed for. */
static __always_inline bool rvtlb_may_roll_over(struct rvtlb_hart *hart, struct mm_struct *next)
{
	return hart->generation != rvtlb_generation(next) ||
	       hart->generation != atomic_long_read(&rvtlb_newest_generation);
}

/* Call this once the kernel has switched to @mm. Returns its generation. */
static inline unsigned long rvtlb_note_generation(struct mm_struct *mm)
{
	long newest = atomic_long_read(&rvtlb_newest_generation), ours = rvtlb_generation(mm);

	while (newest < ours && !atomic_long_try_cmpxchg(&rvtlb_newest_generation, &newest, ours))
		;
	return ours;
}

#endif

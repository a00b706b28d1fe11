/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * New pages of code, under icache=lazy. The kernel asks for a fence.i only when a page
 * is first mapped as code, and then takes it to be clean for every address space.
 *
 * So a new page gives every hart a deferred fence.i. Before any executable PTE is
 * set, the harts that run its address space execute theirs. The others do so in
 * switch_mm().
 *
 *	setting a PTE				hart, in switch_mm(): see lazy.h
 *
 *	if the page is new, count it		running = next
 *	smp_mb()	[B]			smp_mb()	[C]
 *	look at running, and interrupt		if the count has moved, fence.i
 *
 * In these functions @mm is the PTE's address space, or NULL where the kernel does not
 * say. @caller is the code that sets the PTE. Preemption is off.
 */
#ifndef RVTLB_CODE_H
#define RVTLB_CODE_H

#include "base/compat.h"
#include "lazy/lazy.h"

/* A value of rvtlb_new_code that no hart misses while it runs user code. */
extern unsigned long rvtlb_settled_code;

/* Finds the kernel's code for faults, in the module's init. */
void rvtlb_code_init(void);

static __always_inline bool rvtlb_is_new_code(struct page *page)
{
	return !test_bit(PG_dcache_clean, dcache_flags(page));
}

/* Whether a page that was seen to be clean can be mapped anywhere as it is. Any context. */
static __always_inline bool rvtlb_code_is_settled(void)
{
	smp_rmb();	/* The page was counted before it was clean; pairs with rvtlb_code_add(). */
	return READ_ONCE(rvtlb_settled_code) == atomic_long_read(&rvtlb_new_code);
}

/* Give every hart a deferred fence.i for @page, and mark the page clean. */
void rvtlb_code_add(struct mm_struct *mm, struct page *page, unsigned long caller);

/* Make the harts that are running the PTE's address space execute their deferred fence.i. */
void rvtlb_code_fence(struct mm_struct *mm, unsigned long caller);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * New pages of code, under icache=lazy. The kernel asks for a fence.i only when a page
 * is first mapped as code, and then takes it to be clean for every address space.
 *
 * So a new page leaves a fence.i pending on every hart. Before any executable PTE is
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

/**
 * struct rvtlb_fenced - what this hart last made sure of, so that most PTEs look at no other
 * @new_code: a value of rvtlb_new_code
 * @mm: no hart runs this address space, or with RVTLB_ANY_MM any, with an older fence.i
 */
struct rvtlb_fenced {
	unsigned long new_code;
	struct mm_struct *mm;
};

DECLARE_PER_CPU(struct rvtlb_fenced, rvtlb_fenced);

/* The part of mm/memory.c that maps a page for a fault. */
extern struct rvtlb_extent rvtlb_fault_code;

/* Finds rvtlb_fault_code, in the module's init. */
void rvtlb_code_init(void);

static __always_inline bool rvtlb_is_new_code(struct page *page)
{
	return !test_bit(PG_dcache_clean, dcache_flags(page));
}

/*
 * The address space of the PTE, or RVTLB_ANY_MM. The code for faults also serves ptrace,
 * and a task's own fault may migrate the pages of others. Both signs together are certain.
 */
static __always_inline struct mm_struct *rvtlb_code_user(struct mm_struct *mm, unsigned long caller)
{
	if (HAS_ICACHE_PTE_MM)
		return mm;
	if (in_user_fault() && rvtlb_extent_has(rvtlb_fault_code, caller))
		return current->mm;
	return RVTLB_ANY_MM;
}

/* Leave a fence.i for @page pending on every hart, and mark the page clean. */
void rvtlb_code_add(struct mm_struct *mm, struct page *page, unsigned long caller);

/* rvtlb_code_fence(), for an address space that is known or RVTLB_ANY_MM. */
unsigned int rvtlb_code_fence_runners(struct mm_struct *mm);

/* Have the harts that run the PTE's address space execute the fence.i that they have pending. */
static __always_inline void rvtlb_code_fence(struct mm_struct *mm, unsigned long caller)
{
	const struct rvtlb_fenced *fenced = this_cpu_ptr(&rvtlb_fenced);

	smp_rmb();	/* The page was counted before it was clean; pairs with rvtlb_code_add(). */
	if (likely(fenced->new_code == atomic_long_read(&rvtlb_new_code) &&
		   (fenced->mm == RVTLB_ANY_MM || fenced->mm == rvtlb_code_user(mm, caller))))
		return;
	rvtlb_code_fence_runners(rvtlb_code_user(mm, caller));
}

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* The fences after a fault has mapped pages: what patch.c sends update_mmu_cache_range() to. */
#ifndef RVTLB_FAULT_H
#define RVTLB_FAULT_H

/**
 * rvtlb_fault_fence() - have this hart see pages that a fault has just mapped
 * @address: of the first
 * @nr: how many; above fault_threshold they get one full flush
 *
 * Context: The page table's lock is held, so preemption is off.
 */
void rvtlb_fault_fence(unsigned long address, unsigned int nr);

/* The same, where the compiler has left update_mmu_cache_range() one more argument. */
void rvtlb_fault_fence_with_mm(void *unused, unsigned long address, unsigned int nr);

/* The same for an inlined loop, which would have fenced @first and @last and all between. */
void rvtlb_fault_fence_between(unsigned long first, unsigned long last);

/* In stubs.S: how a stub calls that, and RVTLB_STUB_SIZE bytes for each stub. */
void rvtlb_fault_stub_call(void);
void rvtlb_fault_stubs(void);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* The functions through which the kernel asks for a flush. */
#ifndef RVTLB_ENTRY_POINTS_H
#define RVTLB_ENTRY_POINTS_H

/*
 * Each name, and whether this kernel has that function. The trampoline searches
 * them in this order, so the busiest come first. Those for kernel addresses come last.
 */
#define RVTLB_ENTRIES(X)					\
	X(flush_tlb_mm_range, HAS_FLUSH_MM_RANGE)		\
	X(flush_tlb_page, true)					\
	X(arch_tlbbatch_should_defer, HAS_BATCH)		\
	X(arch_tlbbatch_add_pending, HAS_BATCH)			\
	X(flush_tlb_mm, true)					\
	X(flush_tlb_range, true)				\
	X(arch_tlbbatch_flush, HAS_BATCH)			\
	X(arch_flush_tlb_batched_pending, HAS_BATCHED_PENDING)	\
	X(flush_pmd_tlb_range, HAS_FLUSH_PMD)			\
	X(flush_pud_tlb_range, HAS_FLUSH_PUD)			\
	X(flush_tlb_kernel_range, HAS_FLUSH_KERNEL)		\
	X(local_flush_tlb_kernel_range, HAS_FLUSH_LOCAL)	\
	X(flush_tlb_all, true)

#define RVTLB_ENTRY_ID(name, present)	RVTLB_ENTRY_##name,
enum rvtlb_entry_id { RVTLB_ENTRIES(RVTLB_ENTRY_ID) RVTLB_NR_ENTRIES };

#endif

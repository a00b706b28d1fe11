/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel functions that rvtlb replaces. */
#ifndef RVTLB_ENTRY_H
#define RVTLB_ENTRY_H

#include "hook/hook.h"

/* Each with whether this kernel has it. The trampoline searches in order: busiest first. */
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
	X(flush_tlb_all, true)					\
	X(switch_mm, true)

#define RVTLB_ENTRY_ID(name, present)	RVTLB_ENTRY_##name,
enum rvtlb_entry_id {
	RVTLB_ENTRIES(RVTLB_ENTRY_ID)
	RVTLB_ENTRY___switch_to,	/* only in place of the sched_switch tracepoint */
	RVTLB_NR_ENTRIES
};

extern struct rvtlb_hook rvtlb_entries[RVTLB_NR_ENTRIES];

/* The entries before switch_mm(), and the rest. */
extern struct rvtlb_hook_set rvtlb_flush_hooks, rvtlb_switch_hooks;
/* Both, and then NULL. */
extern struct rvtlb_hook_set *const rvtlb_hook_sets[];

#endif

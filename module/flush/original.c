// SPDX-License-Identifier: GPL-2.0-only

#include "base/sections.h"
#include "flush/original.h"

/* A task that has been reaped has no address space, so it flushes only the kernel's. */
#define IS_FOR_KERNEL(name)	(RVTLB_ENTRY_##name >= RVTLB_ENTRY_flush_tlb_kernel_range)
#define HOOK(function, present) \
	{ .name = #function, .reaped_callers = REAPED_TASKS_FLUSH && IS_FOR_KERNEL(function) },

struct rvtlb_hook rvtlb_entries[RVTLB_NR_ENTRIES] __hot_data = { RVTLB_ENTRIES(HOOK) };

struct rvtlb_hook_set rvtlb_flush_hooks = { .hooks = rvtlb_entries, .count = RVTLB_NR_ENTRIES };

/* SPDX-License-Identifier: GPL-2.0-only */
/* The hooks on the entry points, and through them the kernel's own code. */
#ifndef RVTLB_ORIGINAL_H
#define RVTLB_ORIGINAL_H

#include "base/compat.h"
#include "base/machine.h"
#include "fence/request.h"
#include "hook/hook.h"

/* A hook for each entry point, and all of them as the set that is armed; in entry.c. */
extern struct rvtlb_hook rvtlb_entries[RVTLB_NR_ENTRIES];
extern struct rvtlb_hook_set rvtlb_flush_hooks;

/* The kernel's function of that name, for a replacement to call. */
#define ORIGINAL(name)	((typeof(name) *)rvtlb_entries[RVTLB_ENTRY_##name].original)

/* The same function as the rest of the kernel calls it: through its hook, if that is armed. */
#define ENTRY_POINT(name)	((typeof(name) *)rvtlb_entries[RVTLB_ENTRY_##name].address)

/* Have the kernel's own code do @req, in the context of the replacement that made it. */
static __always_inline void rvtlb_call_original(const struct rvtlb_request *req)
{
	unsigned long start = req->start, end = start + req->size;

	switch (req->entry) {
	case RVTLB_ENTRY_flush_tlb_page:
		return ORIGINAL(flush_tlb_page)(req->subject, start);
	case RVTLB_ENTRY_flush_tlb_range:
		return ORIGINAL(flush_tlb_range)(req->subject, start, end);
	case RVTLB_ENTRY_flush_pmd_tlb_range:
		return ORIGINAL(flush_pmd_tlb_range)(req->subject, start, end);
	case RVTLB_ENTRY_flush_pud_tlb_range:
		return ORIGINAL(flush_pud_tlb_range)(req->subject, start, end);
	case RVTLB_ENTRY_flush_tlb_mm_range:
		return ORIGINAL(flush_tlb_mm_range)(req->mm, start, end, req->stride);
	case RVTLB_ENTRY_flush_tlb_mm:
	/* This one only calls flush_tlb_mm(), whose hook would count the request again. */
	case RVTLB_ENTRY_arch_flush_tlb_batched_pending:
		return ORIGINAL(flush_tlb_mm)(req->mm);
	case RVTLB_ENTRY_arch_tlbbatch_flush:
		if (!rvtlb_machine.kernel_batches)
			return ORIGINAL(flush_tlb_all)();
		return ORIGINAL(arch_tlbbatch_flush)(req->subject);
	case RVTLB_ENTRY_flush_tlb_kernel_range:
		return ORIGINAL(flush_tlb_kernel_range)(start, end);
	case RVTLB_ENTRY_local_flush_tlb_kernel_range:
		return ORIGINAL(local_flush_tlb_kernel_range)(start, end);
	default:
		return ORIGINAL(flush_tlb_all)();
	}
}

#endif

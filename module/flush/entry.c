// SPDX-License-Identifier: GPL-2.0-only
/*
 * The replacements for the kernel's entry points. Each only puts its arguments into
 * a request or, while a batch is open, hands them to batch.c.
 */

#include <linux/hugetlb.h>

#include "base/sections.h"
#include "flush/batch.h"
#include "flush/flush.h"
#include "flush/original.h"
#include "flush/reclaim.h"

/* The compiler holds each replacement to the kernel's prototype. */
#define DECLARE_REPLACEMENT(name, present)	static typeof(name) rvtlb_##name;
RVTLB_ENTRIES(DECLARE_REPLACEMENT)

static __always_inline void flush_user(enum rvtlb_entry_id entry, enum rvtlb_kind kind,
				       struct mm_struct *mm, void *subject, unsigned long start,
				       unsigned long size, unsigned long stride)
{
	struct rvtlb_request req =
		rvtlb_request(entry, kind, mm, mm_cpumask(mm), subject, start, size, stride);

	rvtlb_flush(&req);
}

static noinline void flush_vma(enum rvtlb_entry_id entry, struct vm_area_struct *vma,
			       unsigned long start, unsigned long end, unsigned long stride)
{
	flush_user(entry, RVTLB_REQ_RANGE, vma->vm_mm, vma, start, end - start, stride);
}

static noinline void flush_huge(struct mm_struct *mm, unsigned long start, unsigned long end,
				unsigned long stride)
{
	flush_user(RVTLB_ENTRY_flush_tlb_mm_range, RVTLB_REQ_RANGE, mm, NULL, start, end - start,
		   stride);
}

static noinline void flush_kernel(enum rvtlb_entry_id entry, const struct cpumask *harts,
				  unsigned long start, unsigned long size, unsigned long caller)
{
	struct rvtlb_request req = {
		.entry = entry, .kind = RVTLB_REQ_KERNEL, .harts = harts, .subject = (void *)caller,
		.start = start, .size = size, .stride = PAGE_SIZE,
	};

	rvtlb_flush(&req);
}

static void __flush_text rvtlb_flush_tlb_page(struct vm_area_struct *vma, unsigned long addr)
{
	flush_user(RVTLB_ENTRY_flush_tlb_page, RVTLB_REQ_PAGE, vma->vm_mm, vma,
		   addr & PAGE_MASK, PAGE_SIZE, PAGE_SIZE);
}

static void __flush_text rvtlb_flush_tlb_mm_range(struct mm_struct *mm, unsigned long start,
						  unsigned long end, unsigned int page_size)
{
	/* A constant stride spares the plan its division. */
	if (unlikely(page_size != PAGE_SIZE))
		return flush_huge(mm, start, end, page_size);
	flush_user(RVTLB_ENTRY_flush_tlb_mm_range, RVTLB_REQ_RANGE, mm, NULL, start, end - start,
		   PAGE_SIZE);
}

/* @vma may be made up on the caller's stack, with nothing but vm_mm and flags in it. */
static void rvtlb_flush_tlb_range(struct vm_area_struct *vma, unsigned long start,
				  unsigned long end)
{
	unsigned long stride = PAGE_SIZE;

	if (is_vm_hugetlb_page(vma))
		stride = rvtlb_plan_huge_stride(huge_page_shift(hstate_vma(vma)));

	flush_vma(RVTLB_ENTRY_flush_tlb_range, vma, start, end, stride);
}

static void rvtlb_flush_pmd_tlb_range(struct vm_area_struct *vma, unsigned long start,
				      unsigned long end)
{
	flush_vma(RVTLB_ENTRY_flush_pmd_tlb_range, vma, start, end, PMD_SIZE);
}

static void rvtlb_flush_pud_tlb_range(struct vm_area_struct *vma, unsigned long start,
				      unsigned long end)
{
	flush_vma(RVTLB_ENTRY_flush_pud_tlb_range, vma, start, end, PUD_SIZE);
}

/* Where arch_flush_tlb_batched_pending() is gone, its one caller comes here instead. */
static void rvtlb_flush_tlb_mm(struct mm_struct *mm)
{
	if (rvtlb_extent_has(rvtlb_batched_pending, _RET_IP_))
		return rvtlb_batch_flush_mm(mm);
	flush_user(RVTLB_ENTRY_flush_tlb_mm, RVTLB_REQ_MM, mm, NULL, 0, RVTLB_NO_RANGE, PAGE_SIZE);
}

static void rvtlb_flush_tlb_kernel_range(unsigned long start, unsigned long end)
{
	flush_kernel(RVTLB_ENTRY_flush_tlb_kernel_range, cpu_online_mask, start, end - start,
		     _RET_IP_);
}

static void rvtlb_local_flush_tlb_kernel_range(unsigned long start, unsigned long end)
{
	flush_kernel(RVTLB_ENTRY_local_flush_tlb_kernel_range, cpu_none_mask, start, end - start,
		     _RET_IP_);
}

static void rvtlb_flush_tlb_all(void)
{
	flush_kernel(RVTLB_ENTRY_flush_tlb_all, cpu_online_mask, 0, RVTLB_NO_RANGE, _RET_IP_);
}

static bool rvtlb_arch_tlbbatch_should_defer(struct mm_struct *mm)
{
	return ORIGINAL(arch_tlbbatch_should_defer)(mm) && rvtlb_reclaim_may_defer();
}

static void rvtlb_arch_tlbbatch_add_pending(struct arch_tlbflush_unmap_batch *batch,
					    struct mm_struct *mm, BATCH_PARAMS)
{
	if (!rvtlb_batch_add(&batch->cpumask, mm, BATCH_START, BATCH_END))
		ORIGINAL(arch_tlbbatch_add_pending)(batch, mm, BATCH_ARGS);
	rvtlb_reclaim_deferred(&batch->cpumask, BATCH_START, BATCH_END);
}

static void rvtlb_arch_tlbbatch_flush(struct arch_tlbflush_unmap_batch *batch)
{
	rvtlb_batch_flush(batch);
	rvtlb_reclaim_flushed();
}

static void rvtlb_arch_flush_tlb_batched_pending(struct mm_struct *mm)
{
	rvtlb_batch_flush_mm(mm);
}

/* A task that has been reaped has no address space, so it flushes only the kernel's. */
#define IS_FOR_KERNEL(name)	(RVTLB_ENTRY_##name >= RVTLB_ENTRY_flush_tlb_kernel_range)
#define HOOK(function, present) {							\
	.name = #function, .replacement = (present) ? rvtlb_##function : NULL,		\
	.reaped_callers = REAPED_TASKS_FLUSH && IS_FOR_KERNEL(function) },

struct rvtlb_hook rvtlb_entries[RVTLB_NR_ENTRIES] __hot_data = { RVTLB_ENTRIES(HOOK) };

struct rvtlb_hook_set rvtlb_flush_hooks = RVTLB_HOOK_SET(rvtlb_entries, .removable = true);

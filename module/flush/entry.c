// SPDX-License-Identifier: GPL-2.0-only

#include <linux/hugetlb.h>

#include "base/sections.h"
#include "flush/batch.h"
#include "flush/entry.h"
#include "flush/flush.h"
#include "flush/original.h"
#include "flush/reclaim.h"
#include "hook/hooks.h"

/* The compiler holds each replacement to the kernel's prototype. */
#define DECLARE_REPLACEMENT(name, present)	static typeof(name) rvtlb_##name;
RVTLB_ENTRIES(DECLARE_REPLACEMENT)

static __always_inline void flush_user(enum rvtlb_entry_id entry, enum rvtlb_kind kind,
				       struct mm_struct *mm, void *subject, unsigned long start,
				       unsigned long size, unsigned long stride)
{
	struct rvtlb_request req = {
		.entry = entry, .kind = kind, .mm = mm, .harts = mm_cpumask(mm), .subject = subject,
		.start = start, .size = size, .stride = stride,
		.freed_tables = RANGES_HIDE_FREED_TABLES && entry == RVTLB_ENTRY_flush_tlb_mm_range,
	};

	rvtlb_flush(&req);
}

static __always_inline void flush_vma(enum rvtlb_entry_id entry, struct vm_area_struct *vma,
				      unsigned long start, unsigned long end, unsigned long stride)
{
	flush_user(entry, RVTLB_REQ_RANGE, vma->vm_mm, vma, start, end - start, stride);
}

static void flush_kernel(enum rvtlb_entry_id entry, const struct cpumask *harts,
			 unsigned long start, unsigned long size)
{
	struct rvtlb_request req = {
		.entry = entry, .kind = RVTLB_REQ_KERNEL, .harts = harts,
		.start = start, .size = size, .stride = PAGE_SIZE,
	};

	rvtlb_flush(&req);
}

static void __flush_text rvtlb_flush_tlb_page(struct vm_area_struct *vma, unsigned long addr)
{
	flush_user(RVTLB_ENTRY_flush_tlb_page, RVTLB_REQ_PAGE, vma->vm_mm, vma,
		   addr & PAGE_MASK, PAGE_SIZE, PAGE_SIZE);
}

static noinline void flush_mm_range(struct mm_struct *mm, unsigned long start, unsigned long end,
				    unsigned int page_size)
{
	flush_user(RVTLB_ENTRY_flush_tlb_mm_range, RVTLB_REQ_RANGE, mm, NULL, start, end - start,
		   page_size);
}

static void __flush_text rvtlb_flush_tlb_mm_range(struct mm_struct *mm, unsigned long start,
						  unsigned long end, unsigned int page_size)
{
	unsigned long page = start & PAGE_MASK;

	/* The same request either way. For one page, the compiler works out most of the plan. */
	if (start != page || end - start != PAGE_SIZE || page_size != PAGE_SIZE)
		return flush_mm_range(mm, start, end, page_size);
	flush_user(RVTLB_ENTRY_flush_tlb_mm_range, RVTLB_REQ_RANGE, mm, NULL, page, PAGE_SIZE,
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
	flush_kernel(RVTLB_ENTRY_flush_tlb_kernel_range, cpu_online_mask, start, end - start);
}

static void rvtlb_local_flush_tlb_kernel_range(unsigned long start, unsigned long end)
{
	flush_kernel(RVTLB_ENTRY_local_flush_tlb_kernel_range, cpu_none_mask, start, end - start);
}

static void rvtlb_flush_tlb_all(void)
{
	flush_kernel(RVTLB_ENTRY_flush_tlb_all, cpu_online_mask, 0, RVTLB_NO_RANGE);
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

#define REPLACEMENT(name, present)	(present) ? rvtlb_##name : NULL,

int __init rvtlb_entries_init(struct rvtlb_error *why)
{
	static void *const replacements[] __initconst = { RVTLB_ENTRIES(REPLACEMENT) };

	return rvtlb_hooks_add(&rvtlb_flush_hooks, replacements, why);
}

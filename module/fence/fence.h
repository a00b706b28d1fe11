/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The only file that issues fences. sfence.vma comes from the kernel's inline
 * helpers, whose errata alternatives the module loader patches as for any
 * other code.
 */
#ifndef RVTLB_FENCE_H
#define RVTLB_FENCE_H

#include <linux/bitops.h>
#include <linux/irqflags.h>
#include <asm/csr.h>

#include "base/compat.h"
#include "fence/insn.h"
#include "fence/plan.h"

/* The bits above the ASID are the allocator's generation. */
static __always_inline unsigned long rvtlb_asid(struct mm_struct *mm)
{
	return atomic_long_read(&mm->context.id) & ASID_MASK(rvtlb_machine.asid_bits);
}

/* What @value, of the threshold knob, comes to for @req. */
static __always_inline unsigned int rvtlb_threshold(const struct rvtlb_request *req,
						    unsigned int value,
						    const struct rvtlb_settings *settings)
{
	const struct vm_area_struct *vma = req->mm ? req->subject : NULL;

	if (likely(value <= RVTLB_MAX_THRESHOLD))
		return value;
	/* Any recent size will do: the threshold decides nothing about safety. */
	return rvtlb_plan_balance(req->mm ? data_race(req->mm->total_vm) : ULONG_MAX,
				  vma && (vma->vm_flags & VM_EXEC), settings);
}

static __always_inline void rvtlb_sinval_range(const struct rvtlb_plan *plan)
{
	unsigned long addr = plan->start;
	unsigned int left;

	/* sinval.vma orders nothing: the brackets tie it to the stores before and walks after. */
	sfence_w_inval();
	for (left = plan->count; left; left--, addr += plan->stride) {
		if (plan->asid == RVTLB_NO_ASID)
			sinval_vma_global(addr);
		else
			sinval_vma(addr, plan->asid);
	}
	sfence_inval_ir();
}

static __always_inline void rvtlb_sfence_range(const struct rvtlb_plan *plan)
{
	unsigned long addr = plan->start;
	unsigned int left;

	for (left = plan->count; left; left--, addr += plan->stride)
		local_flush_tlb_page_asid(addr, plan->asid);
}

/* Carry out @plan on this hart. */
static __always_inline void rvtlb_fence(const struct rvtlb_plan *plan)
{
	if (!plan->count)
		local_flush_tlb_all_asid(plan->asid);
	else if (plan->sinval)
		rvtlb_sinval_range(plan);
	else
		rvtlb_sfence_range(plan);
}

/* The ASID bits that satp implements are those that keep a written 1. */
static inline unsigned int rvtlb_probe_asid_bits(void)
{
	unsigned long flags, satp, kept;

	local_irq_save(flags);
	satp = csr_read_set(CSR_SATP, SATP_ASID_MASK << SATP_ASID_SHIFT);
	kept = csr_swap(CSR_SATP, satp);
	/* In between, our translations may have been cached under another's ASID. */
	local_flush_tlb_all();
	local_irq_restore(flags);

	return fls_long((kept >> SATP_ASID_SHIFT) & SATP_ASID_MASK);
}

#endif

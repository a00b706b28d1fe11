/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The fences of a flush. sfence.vma comes from the kernel's inline
 * helpers, whose errata alternatives the module loader patches as for any
 * other code.
 */
#ifndef RVTLB_FENCE_H
#define RVTLB_FENCE_H

#include <linux/lockdep.h>
#include <linux/mmdebug.h>

#include "base/asid.h"
#include "base/compat.h"
#include "base/machine.h"
#include "fence/insn.h"
#include "fence/plan.h"

/**
 * rvtlb_asid() - the ASID of an address space
 * @mm: the address space
 *
 * rvtlb_plan_asid() makes a fence's operand of it.
 *
 * Context: Any.
 * Return: The ASID, which is 0 on a kernel that uses none.
 */
static __always_inline unsigned long rvtlb_asid(struct mm_struct *mm)
{
	return rvtlb_context_asid(mm, rvtlb_machine.asid_bits);
}

/**
 * rvtlb_threshold() - the most entries of a request to flush by address
 * @req: the request
 * @value: from struct rvtlb_limits: a number, or RVTLB_THRESHOLD_BALANCE
 * @settings: for the knobs that threshold=balance goes by
 *
 * Context: Any. The caller keeps the request's address space and VMA alive.
 * Return: At most RVTLB_MAX_THRESHOLD.
 */
static __always_inline unsigned long rvtlb_threshold(const struct rvtlb_request *req,
						     unsigned long value,
						     const struct rvtlb_settings *settings)
{
	const struct vm_area_struct *vma = req->mm ? req->subject : NULL;

	if (likely(value <= RVTLB_MAX_THRESHOLD))
		return value;
	/* Any recent size will do: the threshold decides nothing about safety. */
	return rvtlb_plan_balance(req->mm ? data_race(req->mm->total_vm) : ULONG_MAX,
				  vma && (vma->vm_flags & VM_EXEC), settings);
}

/* rvtlb_fence() for a plan that goes by address, with Svinval. */
static __always_inline void rvtlb_sinval_range(const struct rvtlb_plan *plan)
{
	unsigned long addr = plan->start;
	unsigned long left;

	/* sinval.vma orders nothing: the brackets tie it to earlier stores and later walks. */
	sfence_w_inval();
	for (left = plan->count; left; left--, addr += plan->stride) {
		if (plan->asid == RVTLB_NO_ASID)
			sinval_vma_global(addr);
		else
			sinval_vma(addr, plan->asid);
	}
	sfence_inval_ir();
}

/* The same without Svinval. */
static __always_inline void rvtlb_sfence_range(const struct rvtlb_plan *plan)
{
	unsigned long addr = plan->start;
	unsigned long left;

	for (left = plan->count; left; left--, addr += plan->stride)
		local_flush_tlb_page_asid(addr, plan->asid);
}

/**
 * rvtlb_fence() - execute the fences of one plan on this hart, and count nothing
 * @plan: the plan
 *
 * Context: Preemption is off.
 */
static __always_inline void rvtlb_fence(const struct rvtlb_plan *plan)
{
	lockdep_assert_preemption_disabled();
	VM_WARN_ON_ONCE(plan->count > RVTLB_MAX_THRESHOLD);
	VM_WARN_ON_ONCE(plan->count && !rvtlb_flushes_by_address(&rvtlb_machine));
	VM_WARN_ON_ONCE(plan->sinval && !rvtlb_machine.svinval);
	VM_WARN_ON_ONCE(plan->asid != rvtlb_plan_asid(plan->asid, &rvtlb_machine));
	if (!plan->count)
		local_flush_tlb_all_asid(plan->asid);
	else if (plan->sinval)
		rvtlb_sinval_range(plan);
	else
		rvtlb_sfence_range(plan);
}

/* Have this hart fetch the instructions that it can load. */
static __always_inline void rvtlb_fence_i(void)
{
	local_flush_icache_all();
}

#endif

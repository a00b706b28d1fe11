// SPDX-License-Identifier: GPL-2.0-only

#include "base/compat.h"
#include "base/machine.h"
#include "fence/masks.h"
#include "fence/remote.h"
#include "flush/code.h"
#include "flush/icache.h"
#include "flush/report.h"
#include "flush/state.h"
#include "lazy/lazy.h"

/* The compiler holds each replacement to the kernel's prototype. */
static typeof(flush_icache_mm) rvtlb_flush_icache_mm;
static typeof(flush_icache_pte) rvtlb_flush_icache_pte;

struct rvtlb_hook rvtlb_icache_functions[RVTLB_NR_ICACHE_HOOKS] __read_mostly = {
	[RVTLB_ICACHE_MM] = RVTLB_HOOK(flush_icache_mm, rvtlb_flush_icache_mm),
	[RVTLB_ICACHE_PTE] = RVTLB_HOOK(flush_icache_pte, rvtlb_flush_icache_pte),
	[RVTLB_ICACHE_ALL] = RVTLB_HOOK(flush_icache_all, rvtlb_flush_icache_all),
	[RVTLB_ICACHE_PATCH] = RVTLB_HOOK(patch_text_nosync, rvtlb_patch_text_nosync),
	[RVTLB_ICACHE_FILL] = RVTLB_HOOK(patch_text_set_nosync, rvtlb_patch_text_set_nosync),
};

struct rvtlb_hook_set rvtlb_icache_hooks = RVTLB_HOOK_SET(rvtlb_icache_functions);

#define kernel_flush_icache_mm	ICACHE_ORIGINAL(flush_icache_mm, MM)
#define kernel_flush_icache_pte	ICACHE_ORIGINAL(flush_icache_pte, PTE)

/* Returns false if the kernel's own code has to do it. */
static bool try_to_defer(struct mm_struct *mm, bool local, const struct rvtlb_state *state)
{
	enum rvtlb_transport transport = rvtlb_transport(&state->limits);
	struct cpumask targets, others;

	/* For any other address space, the kernel cannot be told to leave out the harts. */
	if (mm != current->active_mm || transport == RVTLB_VIA_KERNEL)
		return false;

	/* This fences here, and ends with barrier A. */
	kernel_flush_icache_mm(mm, true);
	rvtlb_defer_fence_i(mm);
	smp_mb();	/* B, for a hart that is not in mm_cpumask() yet */
	if (local || !rvtlb_other_harts(&others, mm_cpumask(mm)))
		return true;

	targets = others;
	rvtlb_defer_fence_i_if_idle(&others);
	rvtlb_report_fence_i(0, &targets, &others);
	if (rvtlb_any_harts(&others))
		rvtlb_remote_fence_i(transport, &others);
	return true;
}

static void observe(struct mm_struct *mm, bool local)
{
	struct cpumask others;

	if (!(local && mm == current->active_mm) && rvtlb_other_harts(&others, mm_cpumask(mm)))
		rvtlb_report_fence_i(0, &others, &others);
}

static void rvtlb_flush_icache_mm(struct mm_struct *mm, bool local)
{
	const struct rvtlb_state *state;

	preempt_disable();
	state = rvtlb_current();
	if (!state->defers_fence_i || !try_to_defer(mm, local, state)) {
		observe(mm, local);
		kernel_flush_icache_mm(mm, local);
	}
	preempt_enable();
}

static noinline void map_code(struct mm_struct *mm, pte_t pte, unsigned long caller)
{
	struct page *page = pte_page(pte);
	struct cpumask others;

	preempt_disable();
	/* Every hart may run the kernel's own code at any time. */
	if (!pte_user(pte) || !rvtlb_current()->defers_fence_i) {
		/* A kernel that is told the address space calls flush_icache_mm(), which counts. */
		if (!HAS_ICACHE_PTE_MM && rvtlb_is_new_code(page) &&
		    rvtlb_other_harts(&others, cpu_online_mask))
			rvtlb_report_fence_i(pte_user(pte) ? 0 : caller, &others, &others);
		kernel_flush_icache_pte(ICACHE_PTE_ARGS(mm, pte));
	} else if (rvtlb_is_new_code(page)) {
		rvtlb_code_add(mm, page, caller);
	}
	/* Under any settings: the page may have been new under the last ones. */
	rvtlb_code_fence(mm, caller);
	preempt_enable();
}

static noinline void leave_to_kernel(struct mm_struct *mm, pte_t pte)
{
	kernel_flush_icache_pte(ICACHE_PTE_ARGS(mm, pte));
	if (unlikely(!rvtlb_code_is_settled()))
		map_code(mm, pte, 0);
}

/* Device memory has no struct page. What that means for code is the kernel's to say. */
static noinline void map_raw_frame(struct mm_struct *mm, pte_t pte, unsigned long caller)
{
	if (pfn_valid(pte_pfn(pte)))
		map_code(mm, pte, caller);
	else
		kernel_flush_icache_pte(ICACHE_PTE_ARGS(mm, pte));
}

/*
 * A program sets hundreds of such PTEs as it starts, and nearly all are of clean pages.
 * The older kernels do nothing for those, but one that is yet to come may.
 *
 * A user PTE is set under its table's lock, which keeps the settings from being freed.
 */
static void rvtlb_flush_icache_pte(ICACHE_PTE_PARAMS)
{
	if (unlikely(!pte_user(pte) || pte_special(pte)))
		map_raw_frame(ICACHE_PTE_MM, pte, _RET_IP_);
	else if (HAS_ICACHE_PTE_MM && unlikely(!rcu_dereference_raw(rvtlb_state)->defers_fence_i))
		leave_to_kernel(ICACHE_PTE_MM, pte);
	else if (unlikely(rvtlb_is_new_code(pte_page(pte)) || !rvtlb_code_is_settled()))
		map_code(ICACHE_PTE_MM, pte, _RET_IP_);
}

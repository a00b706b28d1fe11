// SPDX-License-Identifier: GPL-2.0-only

#include <linux/string.h>

#include "fence/fence.h"
#include "fence/masks.h"
#include "fence/remote.h"
#include "flush/code.h"
#include "flush/report.h"
#include "flush/state.h"
#include "text/calls.h"

unsigned long rvtlb_settled_code;

/* What this hart has last made sure of: no hart runs @mm and misses @new_code. */
struct fenced {
	unsigned long new_code;
	struct mm_struct *mm;
};

static DEFINE_PER_CPU(struct fenced, last_fenced);

/* The part of mm/memory.c that maps a page for a fault. */
static struct rvtlb_extent fault_code __read_mostly;

/*
 * The address space of the PTE, or RVTLB_ANY_MM. The code for faults also serves ptrace,
 * and a task's own fault may migrate the pages of others. Both signs together are certain.
 */
static struct mm_struct *user_of_pte(struct mm_struct *mm, unsigned long caller)
{
	if (HAS_ICACHE_PTE_MM)
		return mm;
	if (in_user_fault() && rvtlb_extent_has(fault_code, caller))
		return current->mm;
	return RVTLB_ANY_MM;
}

/* @targets are the other harts that the kernel's own code would have interrupted. */
static void interrupt(const struct cpumask *harts, const struct cpumask *targets)
{
	enum rvtlb_transport transport = rvtlb_transport(&rvtlb_current()->limits);
	bool any = rvtlb_any_harts(harts);

	/* Its hook counts that call. */
	if (any && transport == RVTLB_VIA_KERNEL)
		return flush_icache_all();
	rvtlb_report_fence_i(0, targets, harts);
	if (any)
		rvtlb_remote_fence_i(transport, harts);
}

static void fence_running_harts(struct mm_struct *mm, const struct cpumask *targets)
{
	struct fenced fenced = { atomic_long_read(&rvtlb_new_code), mm };
	struct cpumask running, others;
	bool settled = true;
	unsigned int cpu;

	smp_mb();	/* B, for new code; pairs with C in rvtlb_lazy_take_up() */

	/* Not only mm_cpumask(): a hart joins that after it has looked at the count. */
	cpumask_clear(&running);
	for_each_online_cpu(cpu) {
		struct rvtlb_hart *hart = per_cpu_ptr(&rvtlb_harts, cpu);

		if (READ_ONCE(hart->code_seen) >= fenced.new_code)
			continue;
		if (rvtlb_lazy_runs_code(hart, mm))
			__cpumask_set_cpu(cpu, &running);
		else if (rvtlb_lazy_runs_code(hart, RVTLB_ANY_MM))
			settled = false;
	}

	if (cpumask_test_cpu(smp_processor_id(), &running))
		rvtlb_fence_i();
	rvtlb_other_harts(&others, &running);
	interrupt(&others, targets);
	/* Only now may another sender skip them. An older value only costs a fence.i. */
	smp_mb();
	for_each_cpu(cpu, &running)
		WRITE_ONCE(per_cpu_ptr(&rvtlb_harts, cpu)->code_seen, fenced.new_code);

	if (settled)
		WRITE_ONCE(rvtlb_settled_code, fenced.new_code);
	*this_cpu_ptr(&last_fenced) = fenced;
}

void rvtlb_code_fence(struct mm_struct *mm, unsigned long caller)
{
	const struct fenced *last = this_cpu_ptr(&last_fenced);

	if (rvtlb_code_is_settled())
		return;
	mm = user_of_pte(mm, caller);
	if (last->mm != mm || last->new_code != atomic_long_read(&rvtlb_new_code))
		fence_running_harts(mm, cpu_none_mask);
}

/* The PTE that is being set has been counted already. */
static bool may_be_mapped_elsewhere(struct page *page)
{
	return PageCompound(page) || atomic_read(&page->_mapcount) > 0;
}

void rvtlb_code_add(struct mm_struct *mm, struct page *page, unsigned long caller)
{
	struct cpumask targets;

	rvtlb_other_harts(&targets, mm ? mm_cpumask(mm) : cpu_online_mask);
	/* Fully ordered: the code comes before the count, and the count before the flag. */
	atomic_long_inc_return(&rvtlb_new_code);
	/* An address space that has the page already will set no PTE for it. */
	fence_running_harts(may_be_mapped_elsewhere(page) ? RVTLB_ANY_MM : user_of_pte(mm, caller),
			    &targets);
	set_bit(PG_dcache_clean, dcache_flags(page));
}

static bool __init sets_ptes(const char *name)
{
	return str_has_prefix(name, "set_ptes") || str_has_prefix(name, "set_pte_at") ||
	       str_has_prefix(name, "__set_pte_at");
}

/* What lies between two functions of one source file is of that file too. */
static void __init take_in(struct rvtlb_extent function)
{
	struct rvtlb_extent *code = &fault_code;
	unsigned long end = max(code->start + code->size, function.start + function.size);

	if (!function.size)
		return;
	code->start = code->size ? min(code->start, function.start) : function.start;
	code->size = end - code->start;
}

void __init rvtlb_code_init(void)
{
	static const char * const names[] __initconst = {
		"__handle_mm_fault", "handle_pte_fault", "do_anonymous_page", "do_swap_page",
		"do_wp_page", "wp_page_copy", "do_set_pte", "set_pte_range",
	};
	unsigned int i;

	for (i = 0; !HAS_ICACHE_PTE_MM && i < ARRAY_SIZE(names); i++) {
		take_in(rvtlb_function(names[i]));
		take_in(rvtlb_find_callee(rvtlb_function(names[i]), sets_ptes));
	}
}

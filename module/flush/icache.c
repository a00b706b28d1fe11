// SPDX-License-Identifier: GPL-2.0-only

#include "base/compat.h"
#include "base/machine.h"
#include "fence/masks.h"
#include "fence/remote.h"
#include "flush/causes.h"
#include "flush/icache.h"
#include "flush/state.h"
#include "hook/hooks.h"
#include "lazy/lazy.h"

static struct rvtlb_hook hook __read_mostly = RVTLB_HOOK(flush_icache_mm);

struct rvtlb_hook_set rvtlb_icache_hooks = {
	.hooks = &hook, .count = RVTLB_NR_ICACHE_HOOKS, .untraceable = true,
};

#define kernel_flush_icache_mm	((typeof(flush_icache_mm) *)hook.original)

/*
 * Whose runners cannot be spared. A program that asks for the flush has changed its own
 * code. But the kernel flushes a page only for the first address space that maps it, and
 * then takes it to be clean for all. So a hart that runs any other may be about to need it.
 */
static struct mm_struct *code_users(struct mm_struct *mm, unsigned long caller)
{
	bool asked = rvtlb_extent_has(rvtlb_icache_syscall, caller);

	return asked ? mm : RVTLB_ANY_MM;
}

/* Returns false if the kernel's own code has to do it. */
static bool try_to_spare(struct mm_struct *mm, unsigned long caller,
			 const struct rvtlb_settings *settings)
{
	enum rvtlb_transport transport;
	struct cpumask others;

	/* For any other address space, the kernel cannot be told to leave out the harts. */
	transport = rvtlb_plan_transport(settings, &rvtlb_machine, rvtlb_may_ipi());
	if (mm != current->active_mm || transport == RVTLB_VIA_KERNEL)
		return false;

	/* This fences here, sees to those that load @mm later, and ends with barrier A. */
	kernel_flush_icache_mm(mm, true);
	if (!rvtlb_other_harts(&others, mm_cpumask(mm)))
		return true;

	rvtlb_count_by_cause(RVTLB_STAT_icache_spared,
			     rvtlb_lazy_spare_fence_i(&others, code_users(mm, caller)));
	if (rvtlb_any_harts(&others)) {
		rvtlb_count_by_cause(RVTLB_STAT_icache_remote, 1);
		rvtlb_remote_fence_i(transport, &others);
	}
	return true;
}

static void observe(struct mm_struct *mm, bool local)
{
	struct cpumask others;

	if (!(local && mm == current->active_mm) && rvtlb_other_harts(&others, mm_cpumask(mm)))
		rvtlb_count_by_cause(RVTLB_STAT_icache_remote, 1);
}

/* The compiler holds the replacement to the kernel's prototype. */
static typeof(flush_icache_mm) rvtlb_flush_icache_mm;

static void rvtlb_flush_icache_mm(struct mm_struct *mm, bool local)
{
	const struct rvtlb_state *state;

	preempt_disable();
	state = rvtlb_current();
	if (local || !state->spares_fence_i || !try_to_spare(mm, _RET_IP_, &state->settings)) {
		observe(mm, local);
		kernel_flush_icache_mm(mm, local);
	}
	preempt_enable();
}

int __init rvtlb_icache_init(struct rvtlb_error *why)
{
	static void *const replacements[] __initconst = { rvtlb_flush_icache_mm };

	return rvtlb_hooks_add(&rvtlb_icache_hooks, replacements, why);
}

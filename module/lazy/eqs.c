// SPDX-License-Identifier: GPL-2.0-only

#include <linux/kprobes.h>
#include <linux/smp.h>
#include <rvtlb/unsupported.h>

#include "base/sections.h"
#include "fence/stats.h"
#include "hook/hooks.h"
#include "lazy/eqs.h"
#include "lazy/lazy.h"
#include "text/calls.h"

/* Each exit from an EQS reads its word, and a per-CPU variable takes twice as long to find. */
static atomic_long_t noted_fences[NR_CPUS] __hot_data;

static void rvtlb_ct_kernel_enter_state(int offset);

/* ftrace_update.S goes by this order. */
struct rvtlb_hook rvtlb_eqs_functions[RVTLB_NR_EQS_HOOKS] __hot_data = {
	RVTLB_HOOK(ct_kernel_enter_state, rvtlb_ct_kernel_enter_state),
	RVTLB_HOOK_IF(IS_ENABLED(CONFIG_DYNAMIC_FTRACE), "arch_ftrace_update_code",
		      rvtlb_arch_ftrace_update_code),
};

struct rvtlb_hook_set rvtlb_eqs_hooks = RVTLB_HOOK_SET(rvtlb_eqs_functions);

static noinline void run_noted_fences(void *unused)
{
	/* Fully ordered, or a walk could find the old entry after a sender has seen the note. */
	unsigned long fences = atomic_long_xchg(&noted_fences[raw_smp_processor_id()], 0);

	/* Both fences come before any call, since a kprobe's trap could use any kernel memory. */
	if (fences & RVTLB_EQS_FENCE_I)
		rvtlb_fence_i();
	if (fences & RVTLB_EQS_SFENCE) {
		rvtlb_fence(&(struct rvtlb_plan) { .asid = RVTLB_NO_ASID });
		rvtlb_count(RVTLB_STAT_sfence, 1);
		rvtlb_count(RVTLB_STAT_catchups, 1);
	}
}

NOKPROBE_SYMBOL(run_noted_fences);

static __always_inline void look_for_notes(void)
{
	if (unlikely(atomic_long_read(&noted_fences[raw_smp_processor_id()])))
		run_noted_fences(NULL);
}

/*
 * Interrupts are off. The compiler may have merged the function with ct_kernel_exit_state(), so a
 * hart may also come here as it enters an EQS. To fence there is early, and does no harm.
 */
static void rvtlb_ct_kernel_enter_state(int offset)
{
	((typeof(rvtlb_ct_kernel_enter_state) *)rvtlb_eqs_functions->original)(offset);	/* C */
	look_for_notes();
}

NOKPROBE_SYMBOL(rvtlb_ct_kernel_enter_state);

/* The same where that function is seen to do nothing else. Each system call may come here twice. */
static void __hot_text add_to_state(int offset)
{
	ct_state_inc(offset);	/* C */
	look_for_notes();
}

NOKPROBE_SYMBOL(add_to_state);

unsigned int rvtlb_defer_in_eqs(struct cpumask *harts, enum rvtlb_eqs_fence fence)
{
	unsigned int cpu, count = 0;

	lockdep_assert_preemption_disabled();
	for_each_cpu(cpu, harts) {
		/*
		 * Interrupting a hart is always safe, and leaves no fence to note. On 6.6 a hart
		 * that is coming online can miss its wake-up, and then only a flush ends its wfi.
		 */
		if (!rvtlb_in_eqs(cpu) || !cpu_active(cpu))
			continue;
		if (!(atomic_long_read(&noted_fences[cpu]) & fence))
			atomic_long_or(fence, &noted_fences[cpu]);
		smp_mb();	/* B; pairs with C in rvtlb_ct_kernel_enter_state() */
		if (!rvtlb_in_eqs(cpu))
			continue;
		__cpumask_clear_cpu(cpu, harts);
		count++;
	}
	/* The caller may free the page next, which those harts have used until they left. */
	smp_mb();
	return count;
}

void rvtlb_run_noted_fences_everywhere(void)
{
	on_each_cpu(run_noted_fences, NULL, true);
}

void rvtlb_eqs_stop(void)
{
	if (rvtlb_eqs_hooks.state != RVTLB_HOOKED)
		return;

	/* Senders run with preemption off, so this sees out those of the old settings. */
	synchronize_rcu();
	rvtlb_run_noted_fences_everywhere();
	rvtlb_hooks_disarm(&rvtlb_eqs_hooks);
}

const char * __init rvtlb_eqs_init(void)
{
	/* The function is a leaf, and all its callers are in its own file. */
	const char *reason = CALLERS_KNOW_CLOBBERS ? RVTLB_KNOWN_CLOBBERS : NULL;
	struct rvtlb_extent function = rvtlb_function(rvtlb_eqs_functions->name);
	struct rvtlb_hook *hook;

	for_each_hook(hook, &rvtlb_eqs_hooks)
		if (!rvtlb_can_patch(hook->name))
			reason = rvtlb_patch_unsupported(&rvtlb_machine) ?: RVTLB_UNKNOWN_EQS;
	if (rvtlb_is_one_atomic_add(rvtlb_function_body(function)))
		rvtlb_eqs_functions->replacement = add_to_state;
	for_each_hook(hook, &rvtlb_eqs_hooks)
		if (reason)
			hook->replacement = NULL;
	return reason;
}

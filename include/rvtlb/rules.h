/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which settings a machine allows. The module refuses by these rules, and
 * "rvtlbctl doctor" predicts by them.
 *
 * Each function is pure. An *_unsupported() function returns the reason why the machine does
 * not support something, in words for the user, or NULL if the machine supports it.
 */
#ifndef RVTLB_RULES_H
#define RVTLB_RULES_H

#ifndef __KERNEL__
#include <stddef.h>
#endif
#include <rvtlb/machine.h>
#include <rvtlb/policy.h>

/* The values of the hooks parameter, in the order in which "auto" tries them. */
enum rvtlb_back_end_id {
	RVTLB_DIRECT, RVTLB_PATCH, RVTLB_CALLBACK, RVTLB_KPROBES, RVTLB_NR_BACK_ENDS
};

#define RVTLB_BACK_END_NAMES	"direct", "patch", "callback", "kprobes"

/*
 * The back end that has the @nth turn under hooks=auto. To remove a hook, ftrace waits for a
 * worker on every CPU, which a real-time task on an isolated one may never let run.
 */
static inline enum rvtlb_back_end_id rvtlb_back_end_in_turn(unsigned int nth,
							    const struct rvtlb_machine *machine)
{
	if (machine->isolates && nth <= RVTLB_PATCH)
		return nth == RVTLB_DIRECT ? RVTLB_PATCH : RVTLB_DIRECT;
	return nth;
}

/* Why no jump can be written into the kernel's text, the fault path included. */
static inline const char *rvtlb_jump_unsupported(const struct rvtlb_machine *machine)
{
	if (machine->kprobes && !machine->kprobes_lock)
		return "to keep kprobes away, turn on CONFIG_DEBUG_FS or CONFIG_KALLSYMS_ALL";
	return NULL;
}

/* Why a function's first instructions cannot be displaced, to run at another address. */
static inline const char *rvtlb_displaced_unsupported(const struct rvtlb_machine *machine)
{
	if (!machine->table_search)
		return "to look for jump labels, turn off CONFIG_LD_DEAD_CODE_DATA_ELIMINATION";
	return NULL;
}

/* Why hooks=patch is unsupported. */
static inline const char *rvtlb_patch_unsupported(const struct rvtlb_machine *machine)
{
	return rvtlb_jump_unsupported(machine) ?: rvtlb_displaced_unsupported(machine);
}

/* Why hooks=callback is unsupported. It advises turning an option on only where that can help. */
static inline const char *rvtlb_ftrace_unsupported(const struct rvtlb_machine *machine)
{
	if (!machine->ftrace_redirects)
		return "it needs the ftrace of Linux 6.1.16 or later";
	if (machine->ftrace)
		return NULL;
	if (machine->preempt_bars_ftrace)
		return "before Linux 6.16, full preemption rules out the function tracer";
	return "turn on CONFIG_FUNCTION_TRACER and CONFIG_DYNAMIC_FTRACE";
}

/* Why the value @id of the hooks parameter is unsupported. */
static inline const char *rvtlb_back_end_unsupported(enum rvtlb_back_end_id id,
						     const struct rvtlb_machine *machine)
{
	switch (id) {
	case RVTLB_DIRECT:
		if (machine->direct_calls)
			return NULL;
		return (machine->ftrace_args ? rvtlb_ftrace_unsupported(machine) : NULL) ?:
		       "it needs the ftrace of Linux 6.10 or later";
	case RVTLB_PATCH:
		return rvtlb_patch_unsupported(machine);
	case RVTLB_CALLBACK:
		return rvtlb_ftrace_unsupported(machine);
	default:
		return machine->kprobes ? rvtlb_displaced_unsupported(machine) :
					  "turn on CONFIG_KPROBES";
	}
}

/* Why no hart can park. */
static inline const char *rvtlb_park_unsupported(const struct rvtlb_machine *machine)
{
	if (machine->stacks_need_faults)
		return "this kernel may map a stack where a parked hart would not find it";
	return NULL;
}

/* Why @policy is unsupported. */
static inline const char *rvtlb_policy_unsupported(const struct rvtlb_policy *policy,
						   const struct rvtlb_machine *machine)
{
	/* Only a text patch can track context switches. */
	if (policy->defers)
		return rvtlb_patch_unsupported(machine);
	/* Without its one idea, such a policy would be "eager" under another name. */
	if (policy->batches && !policy->revise)
		return machine->batch_unsupported;
	return NULL;
}

/* The policy for a user who sets a knob that shapes a flush, and names no policy. */
static inline unsigned int rvtlb_implied_policy(const struct rvtlb_machine *machine)
{
	return machine->batch_unsupported ? RVTLB_EAGER : RVTLB_BATCHED;
}

/* Why a threshold above 0 is unsupported. */
static inline const char *rvtlb_threshold_unsupported(const struct rvtlb_machine *machine)
{
	if (!rvtlb_flushes_by_address(machine))
		return "an erratum of this CPU forbids flushing by address";
	return NULL;
}

/* Why fence=sinval is unsupported. */
static inline const char *rvtlb_sinval_unsupported(const struct rvtlb_machine *machine)
{
	return machine->svinval ? rvtlb_threshold_unsupported(machine) : "this CPU lacks Svinval";
}

/* Why transport=sbi is unsupported. */
static inline const char *rvtlb_sbi_unsupported(const struct rvtlb_machine *machine)
{
	if (!machine->sbi_rfence)
		return "the firmware lacks RFENCE";
	if (machine->tables_need_ipi)
		return "before Linux 6.15, the kernel relies on the IPI to free page tables safely";
	return NULL;
}

/* Why transport=ipi is unsupported. */
static inline const char *rvtlb_ipi_unsupported(const struct rvtlb_machine *machine)
{
	if (machine->sg2044 && !machine->kernel_uses_ipi)
		return "it would bypass the firmware's SG2044 workaround";
	return NULL;
}

/* Why every fault_threshold but off is unsupported. */
static inline const char *rvtlb_fault_unsupported(const struct rvtlb_machine *machine)
{
	if (machine->svvptc)
		return "this CPU has Svvptc, and its faults need no fence";
	if (machine->preempt_rt)
		return "with CONFIG_PREEMPT_RT a task can be preempted inside the code";
	return rvtlb_threshold_unsupported(machine) ?: machine->fault_code_unsupported ?:
	       rvtlb_jump_unsupported(machine);
}

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which settings a machine allows. The module refuses by these rules, and
 * "rvtlbctl doctor" predicts by them.
 *
 * Each function is pure. An obstacle is in words for the user, or NULL if there is none.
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

/* The obstacle to any jump in the kernel's text, the fault path's too. */
static inline const char *rvtlb_jump_obstacle(const struct rvtlb_machine *machine)
{
	if (machine->kprobes && !machine->kprobes_lock)
		return "to keep kprobes away, turn on CONFIG_DEBUG_FS or CONFIG_KALLSYMS_ALL";
	return NULL;
}

/* The obstacle to running a function's first instructions somewhere else. */
static inline const char *rvtlb_moved_obstacle(const struct rvtlb_machine *machine)
{
	if (!machine->table_search)
		return "to look for jump labels, turn off CONFIG_LD_DEAD_CODE_DATA_ELIMINATION";
	return NULL;
}

/* The obstacle to hooks=patch. */
static inline const char *rvtlb_patch_obstacle(const struct rvtlb_machine *machine)
{
	if (machine->lto)
		return "turn off CONFIG_LTO, which may change how a function is called";
	return rvtlb_jump_obstacle(machine) ?: rvtlb_moved_obstacle(machine);
}

/* The obstacle to hooks=callback. Advice to turn an option on is given only where it can help. */
static inline const char *rvtlb_ftrace_obstacle(const struct rvtlb_machine *machine)
{
	if (!machine->ftrace_redirects)
		return "it needs the ftrace of Linux 6.1.16 or later";
	if (machine->ftrace)
		return NULL;
	if (machine->preempt_bars_ftrace)
		return "before Linux 6.16, full preemption rules out the function tracer";
	return "turn on CONFIG_FUNCTION_TRACER and CONFIG_DYNAMIC_FTRACE";
}

/* The obstacle to that value of the hooks parameter. */
static inline const char *rvtlb_back_end_obstacle(enum rvtlb_back_end_id id,
						  const struct rvtlb_machine *machine)
{
	switch (id) {
	case RVTLB_DIRECT:
		if (machine->direct_calls)
			return NULL;
		return (machine->ftrace_args ? rvtlb_ftrace_obstacle(machine) : NULL) ?:
		       "it needs the ftrace of Linux 6.10 or later";
	case RVTLB_PATCH:
		return rvtlb_patch_obstacle(machine);
	case RVTLB_CALLBACK:
		return rvtlb_ftrace_obstacle(machine);
	default:
		return machine->kprobes ? rvtlb_moved_obstacle(machine) : "turn on CONFIG_KPROBES";
	}
}

/* The obstacle to park=on. */
static inline const char *rvtlb_park_obstacle(const struct rvtlb_machine *machine)
{
	if (machine->stacks_need_faults)
		return "this kernel may map a stack where a parked hart would not find it";
	return NULL;
}

/* The obstacle to that value of the policy knob. */
static inline const char *rvtlb_policy_obstacle(const struct rvtlb_policy *policy,
						const struct rvtlb_machine *machine)
{
	/* There exec can be preempted between naming its address space and loading it. */
	if (policy->spares && machine->preempt_rt)
		return "it is not safe with CONFIG_PREEMPT_RT";
	/* There the scheduler may have switch_mm() inline, where no hook sees it. */
	if (policy->spares && machine->lto)
		return "it is not safe with CONFIG_LTO";
	/* Without its one idea, such a policy would be "eager" under another name. */
	if (policy->batches && !policy->spares && !policy->revise)
		return machine->batch_obstacle;
	return NULL;
}

/* The policy for a user who sets a knob that "observe" leaves idle, and names no policy. */
static inline unsigned int rvtlb_implied_policy(const struct rvtlb_machine *machine)
{
	return machine->batch_obstacle ? RVTLB_EAGER : RVTLB_BATCHED;
}

/* The obstacle to any threshold but 0. */
static inline const char *rvtlb_threshold_obstacle(const struct rvtlb_machine *machine)
{
	if (!rvtlb_flushes_by_address(machine))
		return "an erratum of this CPU forbids flushing by address";
	return NULL;
}

/* The obstacle to fence=sinval. */
static inline const char *rvtlb_sinval_obstacle(const struct rvtlb_machine *machine)
{
	return machine->svinval ? rvtlb_threshold_obstacle(machine) : "this CPU lacks Svinval";
}

/* The obstacle to transport=sbi. */
static inline const char *rvtlb_sbi_obstacle(const struct rvtlb_machine *machine)
{
	if (!machine->sbi_rfence)
		return "the firmware lacks RFENCE";
	if (machine->tables_need_ipi)
		return "before Linux 6.15, the kernel relies on the IPI to free page tables safely";
	return NULL;
}

/* The obstacle to transport=ipi. */
static inline const char *rvtlb_ipi_obstacle(const struct rvtlb_machine *machine)
{
	if (machine->sg2044 && !machine->kernel_uses_ipi)
		return "it would bypass the firmware's SG2044 workaround";
	return NULL;
}

/* The obstacle to any fault_threshold but off. */
static inline const char *rvtlb_fault_obstacle(const struct rvtlb_machine *machine)
{
	if (machine->svvptc)
		return "this CPU has Svvptc, and its faults need no fence";
	if (machine->preempt_rt)
		return "with CONFIG_PREEMPT_RT a task can be preempted inside the code";
	return rvtlb_threshold_obstacle(machine) ?: machine->fault_code_obstacle ?:
	       rvtlb_jump_obstacle(machine);
}

#endif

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

/* The obstacle to batch=tracked. */
static inline const char *rvtlb_batch_obstacle(const struct rvtlb_machine *machine)
{
	return machine->batch_obstacle;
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
		return rvtlb_batch_obstacle(machine);
	return NULL;
}

/* The policy for a user who sets a knob that "observe" leaves idle, and names no policy. */
static inline unsigned int rvtlb_implied_policy(const struct rvtlb_machine *machine)
{
	return rvtlb_batch_obstacle(machine) ? RVTLB_EAGER : RVTLB_BATCHED;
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

/* The obstacle to any fault_threshold but off, apart from those in the kernel's code. */
static inline const char *rvtlb_fault_obstacle(const struct rvtlb_machine *machine)
{
	if (machine->svvptc)
		return "this CPU has Svvptc, and its faults need no fence";
	if (machine->preempt_rt)
		return "with CONFIG_PREEMPT_RT a task can be preempted inside the code";
	return rvtlb_threshold_obstacle(machine);
}

#endif

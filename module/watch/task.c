// SPDX-License-Identifier: GPL-2.0-only
/* Keys by the flushing task. The trap by which it left user mode says what it is doing. */

#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#include <linux/string.h>
#include <asm/csr.h>

#include "watch/key.h"

/* A task that was killed has the registers of whatever it did last. */
bool rvtlb_has_trap(void)
{
	return in_task() && !(current->flags & (PF_KTHREAD | PF_IO_WORKER | PF_EXITING));
}

int rvtlb_current_syscall(void)
{
	const struct pt_regs *regs = task_pt_regs(current);

	return rvtlb_has_trap() && regs->cause == EXC_SYSCALL ? regs->a7 : RVTLB_NO_SYSCALL;
}

static const char *activity(void)
{
	if (!in_task())
		return "interrupt";
	if (current->flags & (PF_KTHREAD | PF_IO_WORKER))
		return current->comm;
	if (current->flags & PF_EXITING)
		return "exit";

	switch (task_pt_regs(current)->cause) {
	case EXC_SYSCALL:
		return "syscall";
	case EXC_INST_PAGE_FAULT:
	case EXC_LOAD_PAGE_FAULT:
	case EXC_STORE_PAGE_FAULT:
		return "fault";
	default:
		return "other";
	}
}

void rvtlb_key_by_cause(struct rvtlb_key *key)
{
	key->syscall = rvtlb_current_syscall();
	strscpy_pad(key->name, activity(), sizeof(key->name));
}

void rvtlb_key_by_process(struct rvtlb_key *key, struct pid_namespace *ns)
{
	const char *name = "interrupt";

	if (in_task()) {
		key->pid = pid_alive(current) ? task_tgid_nr_ns(current, ns) : 0;
		name = pid_alive(current) ? current->group_leader->comm : current->comm;
	}
	strscpy_pad(key->name, name, sizeof(key->name));
}

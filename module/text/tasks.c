// SPDX-License-Identifier: GPL-2.0-only
/*
 * Stopping the machine gets every hart out of a piece of code, but not every
 * task. One that was preempted there has left an address in that code on its
 * stack: the epc of the interrupt, or a return address. So each word of the stack
 * is looked at. No unwinder has to be right for that, and a dead word that
 * happens to match only makes us wait.
 *
 * A task that has gone to sleep is in none of the code that we ask about. With PREEMPT_RT, a wait
 * for a spinlock counts as preemption: an IOMMU's notifier, which a replacement calls, takes one.
 */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/delay.h>
#include <linux/rcupdate.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#include <linux/stop_machine.h>
#include <linux/uaccess.h>
#include <asm/unistd.h>

#include "base/sections.h"
#include "base/symbols.h"
#include "base/waiting.h"
#include "text/tasks.h"

static bool stack_matches(struct task_struct *task, const struct rvtlb_search *search)
{
	const unsigned long *word = (void *)task->thread.sp, *top = (void *)task_pt_regs(task);

	for (; word < top; word++)
		if (search->matches(READ_ONCE_NOCHECK(*word), search->data))
			return true;
	return false;
}

/*
 * Whether @task has gone to sleep and has been woken since. It may now wait for ever behind a
 * real-time task, so a dead word must not count. Its last frame is that of __schedule().
 */
static bool has_slept(struct task_struct *task, struct rvtlb_extent sleep)
{
	unsigned long caller;

	return IS_ENABLED(CONFIG_FRAME_POINTER) &&
	       !get_kernel_nofault(caller, (unsigned long *)task->thread.s[0] - 1) &&
	       rvtlb_extent_has(sleep, caller);
}

static bool is_waiting_to_run(const struct task_struct *task)
{
	return !task->on_cpu && (task->on_rq || READ_ONCE(task->__state) & TASK_RTLOCK_WAIT);
}

struct task_struct *rvtlb_find_preempted(const struct rvtlb_search *search)
{
	struct task_struct *process, *task, *found = NULL;
	struct rvtlb_extent sleep;
	char name[KSYM_SYMBOL_LEN];

	lockdep_assert_irqs_disabled();
	if (!IS_ENABLED(CONFIG_PREEMPTION))
		return NULL;

	sleep = rvtlb_symbol_at((unsigned long)schedule, name);
	rcu_read_lock();
	for_each_process_thread(process, task) {
		if (!is_waiting_to_run(task) || task == search->searcher)
			continue;
		if (task->pid >= search->first_pid && (!found || task->pid < found->pid) &&
		    !has_slept(task, sleep) && stack_matches(task, search))
			found = task;
	}
	rcu_read_unlock();
	return found;
}

bool rvtlb_any_task_in_ioctl(unsigned int command)
{
	struct task_struct *process, *task;
	bool found = false;

	rcu_read_lock();
	for_each_process_thread(process, task) {
		struct pt_regs regs;

		/* A task that has exited may lose its stack at any time. */
		if (!copy_from_kernel_nofault(&regs, task_pt_regs(task), sizeof(regs)))
			found |= regs.a7 == __NR_ioctl && (unsigned int)regs.a1 == command;
	}
	rcu_read_unlock();
	return found;
}

/* The task that is being waited for, and how far it had got when the wait began. */
struct holdout {
	struct rvtlb_search search;
	u64 progress;
};

/* A tracer of returns puts one of these in the place of a return address, which may be ours. */
static const char * const trampoline_names[] = {
	"return_to_handler", "arch_rethook_trampoline", "__kretprobe_trampoline",
};

static bool may_lead_to_module(unsigned long address, const void *data)
{
	const struct rvtlb_extent *trampolines = data;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(trampoline_names); i++)
		if (rvtlb_extent_has(trampolines[i], address))
			return true;
	return rvtlb_is_own_text(address);
}

/*
 * A task that has slept or has been in user mode has left the module, whatever
 * is lying about on its stack. Tasks RCU goes by the same two signs. But with
 * PREEMPT_RT, a wait for a spinlock is counted as a sleep.
 */
static u64 progress(const struct task_struct *task)
{
	return (IS_ENABLED(CONFIG_PREEMPT_RT) ? 0 : task->nvcsw) + task->utime;
}

static int look_for_holdout(void *data)
{
	struct holdout *holdout = data;
	struct task_struct *task;

	while ((task = rvtlb_find_preempted(&holdout->search))) {
		if (task->pid != holdout->search.first_pid || holdout->progress == U64_MAX) {
			holdout->search.first_pid = task->pid;
			holdout->progress = progress(task);
		}
		if (holdout->progress == progress(task))
			return -EBUSY;

		holdout->search.first_pid++;
		holdout->progress = U64_MAX;
	}
	return 0;
}

static void synchronize_by_stacks(void)
{
	struct rvtlb_extent trampolines[ARRAY_SIZE(trampoline_names)];
	struct holdout holdout = {
		.search = {
			.matches = may_lead_to_module, .data = trampolines, .searcher = current,
		},
		.progress = U64_MAX,
	};
	unsigned long patience = jiffies + 10 * HZ;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(trampolines); i++)
		trampolines[i] = rvtlb_function(trampoline_names[i]);

	while (stop_machine(look_for_holdout, &holdout, NULL)) {
		rvtlb_wait_begin("task %d, which is preempted in rvtlb, to get a CPU",
				 holdout.search.first_pid);
		if (time_after(jiffies, patience))
			pr_warn_once("waiting for task %d, which was preempted in the module\n",
				     holdout.search.first_pid);
		msleep(20);
	}
}

void rvtlb_synchronize_tasks(bool reaped_too)
{
	/* Tasks RCU also waits for every task that a real-time one keeps from running. */
	bool by_rcu = IS_ENABLED(CONFIG_TASKS_RCU) && reaped_too;

	rvtlb_wait_begin("any task that is preempted in rvtlb to get a CPU");
	if (by_rcu)
		synchronize_rcu_tasks();
	if (IS_ENABLED(CONFIG_PREEMPT_RT) || (IS_ENABLED(CONFIG_PREEMPTION) && !by_rcu))
		synchronize_by_stacks();

	/* Neither waits for the idle tasks, which cannot be preempted. */
	synchronize_rcu();
	rvtlb_wait_end();
}

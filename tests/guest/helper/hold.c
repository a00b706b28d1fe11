// SPDX-License-Identifier: GPL-2.0-only
/*
 * Hold hart 1 in the middle of a switch away from the writer's address space, so
 * that a flush meets it there. Its interrupts are off, so the flush has to go by SBI.
 *
 *   hold switch_mm	On its way into another. Let go, it waits for an interrupt, and is
 *			free to walk the tables that are still in satp.
 *   hold ADDRESS	After the sched_switch tracepoint, on its way to idle. Let go, it
 *			reads the last task's memory at that address, as perf may.
 *
 * The second holds the hart's run queue lock, which the writer's hart may come to need. So
 * the hart goes on by itself after some seconds, and that round of the test shows nothing.
 */

#include <linux/iopoll.h>
#include <linux/kprobes.h>
#include <linux/kthread.h>
#include <linux/sched/mm.h>
#include <linux/timekeeping.h>
#include <linux/tracepoint.h>
#include <linux/uaccess.h>
#include <linux/workqueue.h>

#include "base/symbols.h"
#include "hold.h"

#if defined(CONFIG_KPROBES) && defined(CONFIG_TRACEPOINTS)

#define HART		1
#define PATIENCE	(30 * USEC_PER_SEC)
#define LONGEST_HOLD	(5 * NSEC_PER_SEC)	/* well under a soft lockup */

static struct kprobe probe;
static struct tracepoint *sched_switch;
static struct task_struct *victim;
static struct mm_struct *mm;
static unsigned long address;	/* 0 for switch_mm */
static bool held;

static bool wait_if_victim(void)
{
	u64 deadline = ktime_get_mono_fast_ns() + LONGEST_HOLD;

	if (current != READ_ONCE(victim))
		return false;
	WRITE_ONCE(victim, NULL);
	WRITE_ONCE(held, true);
	while (READ_ONCE(held) && ktime_get_mono_fast_ns() < deadline)
		cpu_relax();
	return true;
}

static int in_switch_mm(struct kprobe *probe, struct pt_regs *regs)
{
	if (wait_if_victim())
		wait_for_interrupt();
	return 0;
}

static void in_sched_switch(void *unused, bool preempt, struct task_struct *prev,
			    struct task_struct *next, unsigned int prev_state)
{
	char byte;

	if (wait_if_victim())
		copy_from_user_nofault(&byte, (void __user *)address, 1);
}

static void switch_away(struct work_struct *work)
{
	if (!address)
		WRITE_ONCE(victim, current);
	kthread_use_mm(mm);
	if (address) {
		WRITE_ONCE(victim, current);
		schedule_timeout_uninterruptible(HZ / 20);
	}
	kthread_unuse_mm(mm);
}

static DECLARE_WORK(work, switch_away);

int hold(const char *where)
{
	typeof(mm_alloc) *allocate = (void *)rvtlb_symbol("mm_alloc");
	bool there;
	int err;

	if (kstrtoul(where, 16, &address)) {
		address = 0;
		mm = allocate();
		probe = (struct kprobe) {
			.addr = (void *)rvtlb_function_body(rvtlb_function("switch_mm")).start,
			.pre_handler = in_switch_mm,
		};
		err = mm ? register_kprobe(&probe) : -ENOMEM;
	} else {
		mm = get_task_mm(current);
		sched_switch = (void *)rvtlb_symbol("__tracepoint_sched_switch");
		if (!sched_switch)
			return -ENOENT;
		err = tracepoint_probe_register(sched_switch, in_sched_switch, NULL);
	}
	if (err)
		return err;

	schedule_work_on(HART, &work);
	return read_poll_timeout(READ_ONCE, there, there, 2000, PATIENCE, false, held);
}

int let_go(void)
{
	WRITE_ONCE(held, false);
	flush_work(&work);
	if (address)
		tracepoint_probe_unregister(sched_switch, in_sched_switch, NULL);
	else
		unregister_kprobe(&probe);
	mmput(mm);
	return 0;
}

#else

int hold(const char *where)
{
	return -EOPNOTSUPP;
}

int let_go(void)
{
	return -EOPNOTSUPP;
}

#endif

// SPDX-License-Identifier: GPL-2.0-only
/*
 * Hold hart 1 in switch_mm(), on its way from the writer's address space into another, so that
 * a flush meets it there. Its interrupts are off, so the flush has to go by SBI. Let go, it
 * waits for an interrupt, and is free to walk the tables that are still in satp.
 */

#include <linux/iopoll.h>
#include <linux/kprobes.h>
#include <linux/kthread.h>
#include <linux/sched/mm.h>
#include <linux/timekeeping.h>
#include <linux/workqueue.h>

#include "base/symbols.h"
#include "hold.h"

#ifdef CONFIG_KPROBES

#define HART		1
#define PATIENCE	(30 * USEC_PER_SEC)
#define LONGEST_HOLD	(5 * NSEC_PER_SEC)	/* well under a soft lockup */

static struct kprobe probe;
static struct task_struct *victim;
static struct mm_struct *mm;
static bool held;

static int in_switch_mm(struct kprobe *probe, struct pt_regs *regs)
{
	u64 deadline = ktime_get_mono_fast_ns() + LONGEST_HOLD;

	if (current != READ_ONCE(victim))
		return 0;
	WRITE_ONCE(victim, NULL);
	WRITE_ONCE(held, true);
	while (READ_ONCE(held) && ktime_get_mono_fast_ns() < deadline)
		cpu_relax();
	wait_for_interrupt();
	return 0;
}

static void switch_away(struct work_struct *work)
{
	WRITE_ONCE(victim, current);
	kthread_use_mm(mm);
	kthread_unuse_mm(mm);
}

static DECLARE_WORK(work, switch_away);

int hold(void)
{
	typeof(mm_alloc) *allocate = (void *)rvtlb_symbol("mm_alloc");
	bool there;
	int err;

	/* switch_mm() is patched, so it takes no kprobe. It calls this to find a new mm an ASID. */
	probe = (struct kprobe) {
		.symbol_name = "_find_next_zero_bit", .pre_handler = in_switch_mm,
	};
	mm = allocate();
	err = mm ? register_kprobe(&probe) : -ENOMEM;
	if (err)
		return err;

	schedule_work_on(HART, &work);
	return read_poll_timeout(READ_ONCE, there, there, 2000, PATIENCE, false, held);
}

int let_go(void)
{
	WRITE_ONCE(held, false);
	flush_work(&work);
	unregister_kprobe(&probe);
	mmput(mm);
	return 0;
}

#else

int hold(void)
{
	return -EOPNOTSUPP;
}

int let_go(void)
{
	return -EOPNOTSUPP;
}

#endif

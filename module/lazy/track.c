// SPDX-License-Identifier: GPL-2.0-only
/*
 * switch_mm() tells us when a hart changes address space. A switch to the idle task or to a
 * kernel thread enters lazy TLB mode without calling it, so we patch __switch_to() as well.
 *
 * Nothing here is in place unless the settings need it.
 */

#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/delay.h>
#include <linux/sched.h>
#include <linux/smp.h>
#include <asm/mmu_context.h>

#include "base/sections.h"
#include "hook/hooks.h"
#include "lazy/park.h"
#include "lazy/rollover.h"
#include "lazy/track.h"

/* The compiler holds the replacement to the kernel's prototype. */
static typeof(switch_mm) rvtlb_switch_mm;

/* switch_to.S goes by this order. */
struct rvtlb_hook rvtlb_switch_functions[RVTLB_NR_SWITCH_HOOKS] __hot_data = {
	RVTLB_HOOK(switch_mm, rvtlb_switch_mm),
	RVTLB_HOOK(__switch_to, rvtlb___switch_to),
};

struct rvtlb_hook_set rvtlb_switch_hooks = RVTLB_HOOK_SET(rvtlb_switch_functions);

#define kernel_switch_mm	((typeof(switch_mm) *)rvtlb_switch_functions[0].original)

#define MAX_TRIES	1000	/* a millisecond apart, to start tracking a hart */

atomic_long_t rvtlb_newest_generation __hot_data;

/* Whether any flush may have been deferred. Tracking is also on for profile=on alone. */
static unsigned long may_defer;

static int hotplug_state;	/* 0 while tracking is off */

static noinline void switch_untracked(struct mm_struct *prev, struct mm_struct *next,
				      struct task_struct *task)
{
	/* A thread that has flushed its code only for itself may be arriving. */
	if (READ_ONCE(may_defer))
		rvtlb_fence_i();
	kernel_switch_mm(prev, next, task);
	rvtlb_note_generation(next);
}

static noinline void switch_across_rollover(struct mm_struct *prev, struct mm_struct *next,
					    struct task_struct *task)
{
	if (READ_ONCE(may_defer))
		rvtlb_forget_tables();
	kernel_switch_mm(prev, next, task);
	this_cpu_ptr(&rvtlb_harts)->generation = rvtlb_note_generation(next);
}

/* The old tables are still in satp, and perf may read the task's stack through them. */
static noinline void resume_exec(struct rvtlb_hart *hart)
{
	WRITE_ONCE(hart->running, RVTLB_ANY_MM);
	smp_mb();	/* C in lazy.h */
	rvtlb_forget_tables();
}

static void __hot_text rvtlb_switch_mm(struct mm_struct *prev, struct mm_struct *next,
				       struct task_struct *task)
{
	struct rvtlb_hart *hart = this_cpu_ptr(&rvtlb_harts);
	struct rvtlb_bucket *bucket;
	unsigned long flags;

	/*
	 * exec comes with interrupts on. perf's could still read through the old satp, and
	 * ours could start or stop the tracking.
	 */
	local_irq_save(flags);
	if (unlikely(!hart->bit)) {
		switch_untracked(prev, next, task);
		goto out;
	}

	/* The kernel has nothing to do for the same mm, and exec will call again to load it. */
	if (IS_ENABLED(CONFIG_PREEMPT_RT) && prev == next && !rvtlb_has_loaded(hart, next)) {
		resume_exec(hart);
		goto out;
	}

	bucket = rvtlb_enter_switch_mm(hart, prev, next);
	if (prev != next && unlikely(rvtlb_may_roll_over(hart, next)))
		switch_across_rollover(prev, next, task);
	else
		kernel_switch_mm(prev, next, task);
	/* A parked hart that the kernel takes to have @next already must be back on its tables. */
	VM_WARN_ON_ONCE(csr_read(CSR_SATP) == rvtlb_kernel_satp && !rvtlb_has_loaded(hart, next));
	rvtlb_lazy_satp_written(hart, next, bucket);
out:
	local_irq_restore(flags);
}

/* Called by switch_to.S. perf has had its last look at the stack of @prev. */
void __hot_text rvtlb_before_switch_to(struct task_struct *prev, struct task_struct *next)
{
	struct rvtlb_hart *hart;

	if (next->mm)
		return;
	hart = this_cpu_ptr(&rvtlb_harts);
	if (unlikely(!hart->bit))
		return;

	rvtlb_enter_lazy_tlb(hart);
	if (hart->idle_parks < READ_ONCE(rvtlb_max_idle_parks) && is_idle_task(next))
		hart->idle_parks += rvtlb_park(hart);
}

static void start_in_ipi(void *started)
{
	*(bool *)started = rvtlb_lazy_start();
}

static void stop_in_ipi(void *unused)
{
	rvtlb_lazy_stop();
}

/*
 * These two go by IPI, since a real-time task can keep a hart's hotplug thread from running.
 * A hart that never starts is safe: every flush interrupts it.
 */
static int start_hart(unsigned int cpu)
{
	unsigned int tries = MAX_TRIES;
	bool started = false;

	while (!smp_call_function_single(cpu, start_in_ipi, &started, true) && !started && --tries)
		fsleep(USEC_PER_MSEC);
	return 0;
}

static int stop_hart(unsigned int cpu)
{
	smp_call_function_single(cpu, stop_in_ipi, NULL, true);
	return 0;
}

static void remove_hooks(void)
{
	rvtlb_hooks_disarm(&rvtlb_switch_hooks);

	/* A dying hart calls switch_mm() after it has left RCU, so no grace period waits for it. */
	cpus_read_lock();
	cpus_read_unlock();
}

int rvtlb_track_start(struct rvtlb_error *why)
{
	unsigned int cpu;
	int err;

	if (hotplug_state)
		return 0;
	if (rvtlb_deferred_alloc())
		return rvtlb_refuse(why, -ENOMEM, "out of memory");
	err = rvtlb_hooks_arm(&rvtlb_switch_hooks, why);
	if (err)
		return err;

	cpus_read_lock();
	err = cpuhp_setup_state_nocalls_cpuslocked(CPUHP_AP_ONLINE_DYN, "rvtlb:tracking",
						   start_hart, stop_hart);
	if (err >= 0) {
		hotplug_state = err;
		for_each_online_cpu(cpu)
			start_hart(cpu);
	}
	cpus_read_unlock();
	if (err >= 0)
		return 0;

	remove_hooks();
	return rvtlb_refuse(why, err, "cannot track context switches: %pe", ERR_PTR(err));
}

void rvtlb_track_stop(void)
{
	if (!hotplug_state)
		return;

	cpus_read_lock();
	cpuhp_remove_state_nocalls_cpuslocked(hotplug_state);
	on_each_cpu(stop_in_ipi, NULL, true);
	cpus_read_unlock();
	hotplug_state = 0;
	remove_hooks();
}

void rvtlb_allow_deferral(void)
{
	WRITE_ONCE(may_defer, true);
}

static void run_deferred_in_ipi(void *unused)
{
	rvtlb_lazy_flush_everything();
}

void rvtlb_run_deferred_everywhere(void)
{
	/* Senders run with preemption off, so this sees out those of the old settings. */
	synchronize_rcu();
	on_each_cpu(run_deferred_in_ipi, NULL, true);
	rvtlb_deferred_clear();
	WRITE_ONCE(may_defer, false);
}

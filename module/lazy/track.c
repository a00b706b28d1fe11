// SPDX-License-Identifier: GPL-2.0-only
/*
 * switch_mm() tells us when a hart changes address space. A switch to the idle task or to a
 * kernel thread enters lazy TLB mode without calling it, so we patch __switch_to() as well.
 *
 * A hook on switch_mm() that is no text patch can be taken away, and __switch_to() would
 * come too late to notice. Then, or if that patch is refused, the sched_switch tracepoint
 * is used, at twice the cost. That is too early to park, since perf has yet to read the
 * last task's stack: parking waits for cpu_idle.
 *
 * Nothing here is in place unless the settings need it.
 */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/delay.h>
#include <linux/sched.h>
#include <linux/smp.h>
#include <linux/string.h>
#include <linux/tracepoint.h>
#include <asm/mmu_context.h>
#include <trace/events/power.h>

#include "base/sections.h"
#include "hook/hooks.h"
#include "lazy/park.h"
#include "lazy/rollover.h"
#include "lazy/track.h"

static struct rvtlb_hook switch_mm_hook __hot_data = RVTLB_HOOK(switch_mm);
struct rvtlb_hook rvtlb_switch_to_hook __hot_data = RVTLB_HOOK(__switch_to);

struct rvtlb_hook_set rvtlb_switch_hooks = {
	.hooks = &switch_mm_hook,
	.count = 1,
	.prefers_patch = true,
	.needs_patch = !IS_ENABLED(CONFIG_TRACEPOINTS),
};

/* It is assembly, with no ftrace site, and takes no kprobe. */
struct rvtlb_hook_set rvtlb_switch_to_hooks = {
	.hooks = &rvtlb_switch_to_hook, .count = 1, .needs_patch = true,
};

#define kernel_switch_mm	((typeof(switch_mm) *)switch_mm_hook.original)

#define MAX_TRIES	1000	/* a millisecond apart, to start tracking a hart */

atomic_long_t rvtlb_newest_generation __hot_data;

/* Whether any flush may have been deferred. Tracking is also on for profile=on alone. */
static unsigned long may_defer;

static int hotplug_state;	/* 0 while tracking is off */
static unsigned long lost;

/* The compiler holds the replacement to the kernel's prototype. */
static typeof(switch_mm) rvtlb_switch_mm;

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

	bucket = rvtlb_enter_switch_mm(hart, prev, next);
	if (prev != next && unlikely(rvtlb_may_roll_over(hart, next)))
		switch_across_rollover(prev, next, task);
	else
		kernel_switch_mm(prev, next, task);
	/* A parked hart that the kernel takes to have @next already must be back on its tables. */
	VM_WARN_ON_ONCE(csr_read(CSR_SATP) == rvtlb_kernel_satp);
	rvtlb_lazy_satp_written(hart, next, bucket);
out:
	local_irq_restore(flags);
}

static void on_sched_switch(void *unused, bool preempt, struct task_struct *prev,
			    struct task_struct *next, unsigned int prev_state)
{
	struct rvtlb_hart *hart = this_cpu_ptr(&rvtlb_harts);

	/*
	 * Removing a kprobe stops the machine, so every hart comes by here before
	 * it runs anything without the hook. The hart runs its deferred flushes,
	 * and senders defer no more of them until tracking starts again.
	 */
	if (unlikely(rvtlb_hook_is_gone(&switch_mm_hook))) {
		WRITE_ONCE(lost, true);
		rvtlb_lazy_stop();
	} else if (!next->mm && hart->bit) {
		rvtlb_enter_lazy_tlb(hart, prev->mm ? next : NULL);
	}
}

static void on_cpu_idle(void *unused, unsigned int state, unsigned int cpu)
{
	if (state != (unsigned int)PWR_EVENT_EXIT && irqs_disabled())
		rvtlb_park_if_lazy_tlb();
}

/* Called by switch_to.S. By now @next is on the CPU. */
void __hot_text rvtlb_before_switch_to(struct task_struct *prev, struct task_struct *next)
{
	struct rvtlb_hart *hart;

	if (!next->mm) {
		hart = this_cpu_ptr(&rvtlb_harts);
		if (likely(hart->bit)) {
			rvtlb_enter_lazy_tlb(hart, NULL);
			if (rvtlb_machine.asid_bits && is_idle_task(next))
				rvtlb_park(hart);
		}
	}
}

static void start_in_ipi(void *started)
{
	/* Without the hook, on_sched_switch() reports the loss. */
	*(bool *)started = rvtlb_hook_is_gone(&switch_mm_hook) || rvtlb_lazy_start();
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

static int start_harts(void)
{
	unsigned int cpu;
	int state;

	/* Not every back end waits for a hart that was already in the kernel's switch_mm(). */
	synchronize_rcu();

	cpus_read_lock();
	state = cpuhp_setup_state_nocalls_cpuslocked(CPUHP_AP_ONLINE_DYN, "rvtlb:tracking",
						     start_hart, stop_hart);
	for_each_online_cpu(cpu)
		if (state >= 0)
			start_hart(cpu);
	cpus_read_unlock();
	return state;
}

static void stop_harts(int state)
{
	cpus_read_lock();
	cpuhp_remove_state_nocalls_cpuslocked(state);
	on_each_cpu(stop_in_ipi, NULL, true);
	cpus_read_unlock();
}

static struct probe {
	const char *name;
	void *function;
	struct tracepoint *tracepoint;
} probes[] = {
	{ .name = "sched_switch", .function = on_sched_switch },
	{ .name = "cpu_idle", .function = on_cpu_idle },
};

/* Without ASIDs, no hart parks on going idle. */
static unsigned int nr_probes(void)
{
	return rvtlb_machine.asid_bits ? ARRAY_SIZE(probes) : 1;
}

static void match_tracepoint(struct tracepoint *tracepoint, void *data)
{
	struct probe *probe = data;

	if (!strcmp(tracepoint->name, probe->name))
		probe->tracepoint = tracepoint;
}

static void remove_probes(unsigned int count)
{
	if (!IS_ENABLED(CONFIG_TRACEPOINTS))
		return;

	while (count--)
		tracepoint_probe_unregister(probes[count].tracepoint, probes[count].function, NULL);
	tracepoint_synchronize_unregister();
}

static int add_probes(void)
{
	struct probe *probe;
	int err;

	if (!IS_ENABLED(CONFIG_TRACEPOINTS))
		return 0;

	for (probe = probes; probe < probes + nr_probes(); probe++) {
		for_each_kernel_tracepoint(match_tracepoint, probe);
		err = probe->tracepoint ?
		      tracepoint_probe_register(probe->tracepoint, probe->function, NULL) : -ENOENT;
		if (err) {
			remove_probes(probe - probes);
			return err;
		}
	}
	return 0;
}

/* Start to track entries into lazy TLB mode. switch_mm() is already hooked. */
static int track_lazy_tlb(struct rvtlb_error *why)
{
	int err;

	if (rvtlb_hooks_are_patches(&rvtlb_switch_hooks)) {
		err = rvtlb_hooks_arm(&rvtlb_switch_to_hooks, why);
		if (!err || !IS_ENABLED(CONFIG_TRACEPOINTS))
			return err;
		pr_info("using tracepoints, since %s\n", why->text);
	}

	err = add_probes();
	if (err)
		return rvtlb_refuse(why, err, "cannot follow context switches: %pe", ERR_PTR(err));
	return 0;
}

static void untrack_lazy_tlb(void)
{
	if (rvtlb_switch_to_hooks.state == RVTLB_HOOKED)
		rvtlb_hooks_disarm(&rvtlb_switch_to_hooks);
	else
		remove_probes(nr_probes());
}

static void remove_hook(void)
{
	rvtlb_hooks_disarm(&rvtlb_switch_hooks);

	/* A dying hart calls switch_mm() after it has left RCU, so no grace period waits for it. */
	cpus_read_lock();
	cpus_read_unlock();
}

static void stop_if_started(void)
{
	if (!hotplug_state)
		return;

	stop_harts(hotplug_state);
	hotplug_state = 0;
	untrack_lazy_tlb();
	remove_hook();
}

int __init rvtlb_track_init(struct rvtlb_error *why)
{
	void *switch_mm = rvtlb_switch_mm, *switch_to = rvtlb___switch_to;

	return rvtlb_hooks_add(&rvtlb_switch_hooks, &switch_mm, why) ?:
	       rvtlb_hooks_add(&rvtlb_switch_to_hooks, &switch_to, why);
}

int rvtlb_track_start(struct rvtlb_error *why)
{
	int err;

	if (rvtlb_track_is_lost())
		stop_if_started();
	if (hotplug_state)
		return 0;

	if (rvtlb_deferred_alloc())
		return rvtlb_refuse(why, -ENOMEM, "out of memory");

	err = rvtlb_hooks_arm(&rvtlb_switch_hooks, why);
	if (err)
		return err;
	WRITE_ONCE(lost, false);

	err = track_lazy_tlb(why);
	if (err)
		goto remove_hook;

	err = start_harts();
	if (err < 0) {
		err = rvtlb_refuse(why, err, "cannot follow context switches: %pe", ERR_PTR(err));
		goto untrack;
	}

	hotplug_state = err;
	return 0;

untrack:
	untrack_lazy_tlb();
remove_hook:
	remove_hook();
	return err;
}

void rvtlb_track_stop(void)
{
	stop_if_started();
	WRITE_ONCE(lost, false);
}

bool rvtlb_track_is_lost(void)
{
	return READ_ONCE(lost);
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

// SPDX-License-Identifier: GPL-2.0-only
/* Each CPU has a hash table in each watch, which only it writes, with interrupts off. */

#include <linux/jhash.h>
#include <linux/mutex.h>
#include <linux/pid.h>
#include <linux/rculist.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#include <linux/slab.h>
#include <asm/csr.h>

#include "base/sections.h"
#include "flush/causes.h"

#define ROWS_PER_CPU	(RVTLB_CAUSE_ROWS + 1)

/* @root and @watcher are only compared, so a late flush may look at them after they are put. */
struct rvtlb_watch {
	struct list_head node;
	struct rcu_head rcu;
	struct pid *root, *watcher;
	bool by_process;
	struct rvtlb_cause_row rows[];
};

static LIST_HEAD(watches);
static DEFINE_MUTEX(watches_lock);
unsigned long __hot_data rvtlb_nr_watches;

static bool covers_current(const struct rvtlb_watch *watch)
{
	struct task_struct *task = current;

	if (!in_task())
		return !watch->root;
	if (task_tgid(task) == watch->watcher)
		return false;
	if (!watch->root)
		return true;

	/* A task that has been released may point to a parent that is gone. */
	for (; task->pid && pid_alive(task); task = rcu_dereference_sched(task->real_parent))
		if (task_tgid(task) == watch->root)
			return true;
	return false;
}

/* The trap by which the task left user mode says what it is doing. */
static const char *activity(int *syscall)
{
	const struct pt_regs *regs;

	if (current->flags & (PF_KTHREAD | PF_IO_WORKER))
		return current->comm;
	/* If it was killed, its registers tell of whatever it did last. */
	if (current->flags & PF_EXITING)
		return "exit";

	regs = task_pt_regs(current);
	switch (regs->cause) {
	case EXC_SYSCALL:
		*syscall = regs->a7;
		return "syscall";
	case EXC_INST_PAGE_FAULT:
	case EXC_LOAD_PAGE_FAULT:
	case EXC_STORE_PAGE_FAULT:
		return "fault";
	default:
		return "other";
	}
}

static void find_cause(struct rvtlb_cause *cause, bool by_process)
{
	const char *name;

	*cause = (struct rvtlb_cause) { .syscall = RVTLB_NO_SYSCALL };
	if (!in_task()) {
		name = "interrupt";
	} else if (by_process) {
		cause->pid = current->tgid;
		name = pid_alive(current) ? current->group_leader->comm : current->comm;
	} else {
		name = activity(&cause->syscall);
	}
	strscpy_pad(cause->name, name, sizeof(cause->name));
}

static struct rvtlb_cause_row *find_row(struct rvtlb_watch *watch)
{
	struct rvtlb_cause_row *rows = &watch->rows[smp_processor_id() * ROWS_PER_CPU];
	struct rvtlb_cause cause;
	u32 hash, i;

	find_cause(&cause, watch->by_process);
	hash = jhash2((const u32 *)&cause, sizeof(cause) / sizeof(u32), 0);
	for (i = 0; i < RVTLB_CAUSE_ROWS; i++) {
		struct rvtlb_cause_row *row = &rows[(hash + i) % RVTLB_CAUSE_ROWS];

		if (!row->used) {
			row->cause = cause;
			/* Pairs with the acquire of whoever reads the row. */
			smp_store_release(&row->used, true);
		}
		if (!memcmp(&row->cause, &cause, sizeof(cause)))
			return row;
	}
	return &rows[RVTLB_CAUSE_ROWS];
}

#define for_each_watch(watch) \
	list_for_each_entry_rcu(watch, &watches, node, rcu_read_lock_sched_held())

void rvtlb_causes_add(enum rvtlb_stat stat, u64 n)
{
	struct rvtlb_watch *watch;
	unsigned long flags;

	local_irq_save(flags);
	for_each_watch(watch)
		if (covers_current(watch))
			find_row(watch)->counts.stats[stat] += n;
	local_irq_restore(flags);
}

void rvtlb_causes_add_request(unsigned long size, unsigned int interrupted, unsigned int spared)
{
	unsigned int bucket = rvtlb_size_bucket(size);
	struct rvtlb_cause_row *row;
	struct rvtlb_watch *watch;
	unsigned long flags;

	local_irq_save(flags);
	for_each_watch(watch) {
		if (!covers_current(watch))
			continue;
		row = find_row(watch);
		row->counts.stats[RVTLB_STAT_requests]++;
		row->counts.stats[RVTLB_STAT_remote] += !!interrupted;
		row->counts.stats[RVTLB_STAT_harts_interrupted] += interrupted;
		row->counts.stats[RVTLB_STAT_harts_spared] += spared;
		row->counts.sizes[bucket]++;
		row->remote_sizes[bucket] += !!interrupted;
	}
	local_irq_restore(flags);
}

/* @pid may be that of any of its threads. */
static struct pid *get_process(int pid)
{
	struct task_struct *task;
	struct pid *process;

	rcu_read_lock();
	task = pid_task(find_vpid(pid), PIDTYPE_PID);
	process = task ? get_pid(task_tgid(task)) : NULL;
	rcu_read_unlock();
	return process;
}

struct rvtlb_watch *rvtlb_watch_start(int pid, bool by_process)
{
	struct pid *root = pid ? get_process(pid) : NULL;
	struct rvtlb_watch *watch;
	unsigned int cpu;

	if (pid && !root)
		return ERR_PTR(-ESRCH);
	watch = kvzalloc(struct_size(watch, rows, nr_cpu_ids * ROWS_PER_CPU), GFP_KERNEL);
	if (!watch) {
		put_pid(root);
		return ERR_PTR(-ENOMEM);
	}

	watch->root = root;
	watch->watcher = get_pid(task_tgid(current));
	watch->by_process = by_process;
	for_each_possible_cpu(cpu) {
		struct rvtlb_cause_row *rest = &watch->rows[cpu * ROWS_PER_CPU + RVTLB_CAUSE_ROWS];

		rest->cause = (struct rvtlb_cause) { .syscall = RVTLB_NO_SYSCALL, .name = "other" };
		rest->used = true;
	}

	mutex_lock(&watches_lock);
	list_add_rcu(&watch->node, &watches);
	WRITE_ONCE(rvtlb_nr_watches, rvtlb_nr_watches + 1);
	mutex_unlock(&watches_lock);
	return watch;
}

void rvtlb_watch_stop(struct rvtlb_watch *watch)
{
	mutex_lock(&watches_lock);
	WRITE_ONCE(rvtlb_nr_watches, rvtlb_nr_watches - 1);
	list_del_rcu(&watch->node);
	mutex_unlock(&watches_lock);

	put_pid(watch->root);
	put_pid(watch->watcher);
	kvfree_rcu(watch, rcu);
}

const struct rvtlb_cause_row *rvtlb_watch_row(const struct rvtlb_watch *watch, unsigned long nth)
{
	return nth < nr_cpu_ids * ROWS_PER_CPU ? &watch->rows[nth] : NULL;
}

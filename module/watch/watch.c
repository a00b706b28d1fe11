// SPDX-License-Identifier: GPL-2.0-only
/* Which flushes a watch counts, and under which key. */

#include <linux/mutex.h>
#include <linux/pid.h>
#include <linux/pid_namespace.h>
#include <linux/rculist.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "lazy/lazy.h"
#include "watch/notes.h"
#include "watch/watch.h"

#define KEYS_PER_CPU	128
#define MAPPING_KEYS	8192	/* in all, if that is more */
#define CALLER_KEYS	2048
#define SHORT_WALK	16	/* ancestors that are looked at where latency matters */

/* @task and @born name the task that @covered is about. */
struct last_answer {
	const struct task_struct *task;
	u64 born;
	bool covered;
} ____cacheline_aligned;

/*
 * @family has a bit for each process that is known to descend from @root, even once it is an
 * orphan. It goes by the ids of the first pid namespace.
 */
struct rvtlb_watch {
	struct list_head node;
	struct pid *root, *watcher;
	unsigned long *family;
	enum rvtlb_watch_scope scope;
	unsigned int cpu;
	enum rvtlb_watch_kind kind;
	struct rvtlb_rows *rows;
	struct last_answer answers[];
};

static LIST_HEAD(watches);
static DEFINE_MUTEX(watches_lock);
DEFINE_STATIC_KEY_FALSE(rvtlb_reporting);

/* Returns -EAGAIN if the answer lies more than @steps ancestors away. */
static int descends_from(const struct pid *root, unsigned int steps)
{
	struct task_struct *task = current;

	/* A task that has been released may point to a parent that is gone. */
	for (; task->pid && pid_alive(task); task = rcu_dereference(task->real_parent)) {
		if (task_tgid(task) == root)
			return true;
		if (!steps--)
			return -EAGAIN;
	}
	return false;
}

/* A process may be any number of forks deep, so each CPU remembers its last answer. */
static bool covers_current(struct rvtlb_watch *watch)
{
	bool in_a_hurry = irqs_disabled() || (IS_ENABLED(CONFIG_PREEMPT_RT) && !preemptible());
	struct last_answer *last;
	int covered = -1;

	if (!in_task())
		return !watch->root;
	if (task_tgid(current) == watch->watcher)
		return false;
	if (!watch->root ||
	    (rvtlb_takes_note(RVTLB_NOTE_FORK) && test_bit(current->tgid, watch->family)))
		return true;

	last = &watch->answers[get_cpu()];
	if (last->task == current && last->born == current->start_time)
		covered = last->covered;
	put_cpu();
	if (covered >= 0)
		return covered;

	covered = descends_from(watch->root, in_a_hurry ? SHORT_WALK : UINT_MAX);
	if (covered < 0)
		return false;
	watch->answers[get_cpu()] = (struct last_answer) { current, current->start_time, covered };
	put_cpu();
	return covered;
}

void rvtlb_watches_fork(struct task_struct *child)
{
	struct rvtlb_watch *watch;

	rcu_read_lock();
	list_for_each_entry_rcu(watch, &watches, node) {
		if (!watch->family || child->tgid == current->tgid)
			continue;
		clear_bit(child->tgid, watch->family);
		smp_mb__after_atomic();	/* Pairs with find_family(), which may have set it. */
		if (test_bit(current->tgid, watch->family))
			set_bit(child->tgid, watch->family);
	}
	rcu_read_unlock();
}

/* A parent comes before its children in the list of processes. */
static void find_family(struct rvtlb_watch *watch)
{
	struct task_struct *process;

	rcu_read_lock();
	for_each_process(process)
		if (pid_alive(process) &&
		    (task_tgid(process) == watch->root ||
		     test_bit(rcu_dereference(process->real_parent)->tgid, watch->family)))
			test_and_set_bit(process->tgid, watch->family);	/* fully ordered */
	rcu_read_unlock();
}

bool rvtlb_watch_is_over(struct rvtlb_watch *watch)
{
	struct task_struct *process;
	bool is_over = watch->family;

	rcu_read_lock();
	for_each_process(process)
		if (is_over && test_bit(process->tgid, watch->family) &&
		    task_tgid(process) != watch->watcher)
			is_over = READ_ONCE(process->exit_state) && thread_group_empty(process);
	rcu_read_unlock();
	return is_over;
}

static bool is_receiver(const struct rvtlb_watch *watch, unsigned int cpu)
{
	struct task_struct *process, *thread;

	if (watch->scope == RVTLB_SENT_TO_CPU)
		return cpu == watch->cpu;

	process = pid_task(watch->root, PIDTYPE_TGID);
	if (!process)
		return false;
	/* Its first thread may have exited. */
	for_each_thread(process, thread) {
		struct mm_struct *mm = READ_ONCE(thread->mm);

		if (mm)
			return READ_ONCE(per_cpu_ptr(&rvtlb_harts, cpu)->running) == mm;
	}
	return false;
}

/* The part of @report that concerns the harts of @watch. Returns whether there is any. */
static bool find_received(struct rvtlb_watch_counts *counts, const struct rvtlb_watch *watch,
			  const struct rvtlb_report *report)
{
	bool is_flush = report->counts.requests;
	unsigned int cpu, why;

	*counts = (struct rvtlb_watch_counts) { };
	for_each_online_cpu(cpu) {
		bool interrupted = cpumask_test_cpu(cpu, &report->interrupted);

		if (!(interrupted || cpumask_test_cpu(cpu, &report->targets)) ||
		    !is_receiver(watch, cpu))
			continue;
		counts->requests = is_flush;
		counts->remote |= is_flush && interrupted;
		counts->harts_interrupted += is_flush && interrupted;
		counts->harts_spared += is_flush && !interrupted;
		counts->icache_remote |= !is_flush && interrupted;
		counts->icache_spared += !is_flush && !interrupted;
		for (why = 0; why < RVTLB_NR_REASONS; why++)
			if (cpumask_test_cpu(cpu, &report->reasons[why]))
				(*rvtlb_reason_count(counts, why))++;
	}
	counts->wait_ns = counts->remote ? report->counts.wait_ns : 0;
	return counts->requests || counts->icache_remote || counts->icache_spared;
}

static void watch_add(struct rvtlb_watch *watch, const struct rvtlb_request *req,
		      const struct rvtlb_watch_counts *counts)
{
	struct rvtlb_key key = { .syscall = RVTLB_NO_SYSCALL, .cpu = raw_smp_processor_id() };
	unsigned long mapping_size = 0;

	if (watch->kind == RVTLB_BY_CAUSE) {
		rvtlb_key_by_cause(&key);
	} else if (watch->kind == RVTLB_BY_PROCESS) {
		rvtlb_key_by_process(&key, ns_of_pid(watch->watcher));
	} else {
		rvtlb_key_by_origin(&key, req);
		mapping_size = rvtlb_key_by_mapping(&key, req);
	}
	if (watch->kind == RVTLB_BY_CALLER)
		rvtlb_key_by_caller(&key);
	rvtlb_rows_add(watch->rows, &key, mapping_size, req, counts);
}

void rvtlb_watches_add(const struct rvtlb_request *req, const struct rvtlb_report *report)
{
	struct rvtlb_watch_counts received;
	struct rvtlb_watch *watch;
	unsigned int cpu;

	for_each_cpu(cpu, &report->interrupted)
		atomic_long_inc(per_cpu_ptr(&rvtlb_received, cpu));

	rcu_read_lock();
	list_for_each_entry_rcu(watch, &watches, node) {
		if (watch->scope == RVTLB_SENT_BY) {
			if (covers_current(watch))
				watch_add(watch, req, &report->counts);
		} else if (find_received(&received, watch, report) &&
			   (watch->scope == RVTLB_SENT_TO_CPU || !covers_current(watch))) {
			watch_add(watch, req, &received);
		}
	}
	rcu_read_unlock();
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

static void free_watch(struct rvtlb_watch *watch)
{
	put_pid(watch->root);
	put_pid(watch->watcher);
	kvfree(watch->family);
	kvfree(watch->rows);
	kfree(watch);
}

static unsigned int nr_keys(enum rvtlb_watch_kind kind)
{
	return max(nr_cpu_ids * KEYS_PER_CPU, kind == RVTLB_BY_ORIGIN ? MAPPING_KEYS :
					      kind == RVTLB_BY_CALLER ? CALLER_KEYS : 0U);
}

struct rvtlb_watch *rvtlb_watch_start(enum rvtlb_watch_scope scope, int id,
				      enum rvtlb_watch_kind kind)
{
	bool has_root = scope == RVTLB_SENT_TO_PROCESS || (scope == RVTLB_SENT_BY && id);
	struct rvtlb_watch *watch;

	if (scope == RVTLB_SENT_TO_CPU && (id < 0 || id >= nr_cpu_ids || !cpu_online(id)))
		return ERR_PTR(-ENODEV);
	watch = kzalloc(struct_size(watch, answers, nr_cpu_ids), GFP_KERNEL);
	if (!watch)
		return ERR_PTR(-ENOMEM);

	watch->watcher = get_pid(task_tgid(current));
	watch->scope = scope;
	watch->cpu = id;
	watch->kind = kind;
	watch->rows = rvtlb_rows_alloc(nr_keys(kind));
	if (has_root) {
		watch->root = get_process(id);
		watch->family = kvcalloc(BITS_TO_LONGS(PID_MAX_LIMIT), sizeof(long), GFP_KERNEL);
	}
	if (!watch->rows || (has_root && !(watch->root && watch->family))) {
		int err = has_root && !watch->root ? -ESRCH : -ENOMEM;

		free_watch(watch);
		return ERR_PTR(err);
	}

	static_branch_inc(&rvtlb_reporting);
	mutex_lock(&watches_lock);
	list_add_rcu(&watch->node, &watches);
	WRITE_ONCE(rvtlb_caller_watches, rvtlb_caller_watches + (kind == RVTLB_BY_CALLER));
	mutex_unlock(&watches_lock);
	if (has_root)
		find_family(watch);
	return watch;
}

void rvtlb_watch_stop(struct rvtlb_watch *watch)
{
	mutex_lock(&watches_lock);
	list_del_rcu(&watch->node);
	WRITE_ONCE(rvtlb_caller_watches, rvtlb_caller_watches - (watch->kind == RVTLB_BY_CALLER));
	mutex_unlock(&watches_lock);
	static_branch_dec(&rvtlb_reporting);
	synchronize_rcu();
	free_watch(watch);
}

bool rvtlb_watch_read(struct rvtlb_watch *watch, unsigned long *nth, struct rvtlb_row *row)
{
	return rvtlb_rows_read(watch->rows, nth, row);
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each CPU has a hash table in each watch. If a new key finds no room, the row with the
 * fewest flushes nearby makes way, and its counts go to a row for the rest. So a key that
 * flushes often keeps its row, however many others come and go.
 */

#include <linux/jhash.h>
#include <linux/mutex.h>
#include <linux/pid.h>
#include <linux/rculist.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "lazy/lazy.h"
#include "watch/watch.h"

#define NR_KEYS		128
#define MAX_PROBES	16
#define SHORT_WALK	16	/* ancestors that are looked at where latency matters */

/* Each origin has a row for its rest. Those come first, so that no reader sees a count twice. */
#define ROWS_PER_CPU	(RVTLB_NR_ORIGINS + NR_KEYS)

/* @lock is shared only with readers. @task and @born name the task that @covered is about. */
struct table {
	raw_spinlock_t lock;
	const struct task_struct *task;
	u64 born;
	bool covered;
	struct rvtlb_row rows[ROWS_PER_CPU];
} ____cacheline_aligned;

/* @watcher is only compared, so a late flush may look at it after it is put. */
struct rvtlb_watch {
	struct list_head node;
	struct rcu_head rcu;
	struct pid *root, *watcher;
	enum rvtlb_watch_scope scope;
	unsigned int cpu;
	enum rvtlb_watch_kind kind;
	struct table tables[];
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
	struct table *table;
	int covered = -1;

	if (!in_task())
		return !watch->root;
	if (task_tgid(current) == watch->watcher)
		return false;
	if (!watch->root)
		return true;

	table = &watch->tables[get_cpu()];
	if (table->task == current && table->born == current->start_time)
		covered = table->covered;
	put_cpu();
	if (covered >= 0)
		return covered;

	covered = descends_from(watch->root, in_a_hurry ? SHORT_WALK : UINT_MAX);
	if (covered < 0)
		return false;
	table = &watch->tables[get_cpu()];
	table->task = current;
	table->born = current->start_time;
	table->covered = covered;
	put_cpu();
	return covered;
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

static void add_to(u64 *sums, const u64 *more, unsigned int count)
{
	while (count--)
		sums[count] += more[count];
}

static u64 weight(const struct rvtlb_row *row)
{
	const struct rvtlb_watch_counts *counts = &row->counts;

	return counts->requests + counts->harts_interrupted + counts->harts_spared +
	       counts->harts_sparable + counts->harts_running + counts->icache_remote +
	       counts->icache_spared;
}

static void evict(struct table *table, struct rvtlb_row *row)
{
	struct rvtlb_row *rest = &table->rows[row->key.origin];

	add_to(rest->counts.stats, row->counts.stats, RVTLB_NR_WATCH_STATS);
	add_to(rest->sizes, row->sizes, RVTLB_NR_BUCKETS);
	add_to(rest->remote_sizes, row->remote_sizes, RVTLB_NR_BUCKETS);
	memset(row, 0, sizeof(*row));
}

static struct rvtlb_row *find_row(struct table *table, const struct rvtlb_key *key)
{
	u32 i, hash = jhash2((const u32 *)key, sizeof(*key) / sizeof(u32), 0);
	struct rvtlb_row *least = NULL;

	for (i = 0; i < MAX_PROBES; i++) {
		struct rvtlb_row *row = &table->rows[RVTLB_NR_ORIGINS + (hash + i) % NR_KEYS];

		if (!memcmp(&row->key, key, sizeof(*key)))
			return row;
		if (!least || weight(row) < weight(least))
			least = row;
	}
	evict(table, least);
	least->key = *key;
	return least;
}

static void watch_add(struct rvtlb_watch *watch, const struct rvtlb_request *req,
		      const struct rvtlb_watch_counts *counts)
{
	struct rvtlb_key key = { .syscall = RVTLB_NO_SYSCALL };
	unsigned long flags, mapping_size = 0;
	struct rvtlb_row *row;
	struct table *table;

	if (watch->kind == RVTLB_BY_CAUSE) {
		rvtlb_key_by_cause(&key);
	} else if (watch->kind == RVTLB_BY_PROCESS) {
		rvtlb_key_by_process(&key);
	} else {
		rvtlb_key_by_origin(&key, req);
		mapping_size = rvtlb_key_by_mapping(&key, req);
	}

	/* The lock makes any CPU's table safe, so the task may migrate. */
	table = &watch->tables[raw_smp_processor_id()];
	raw_spin_lock_irqsave(&table->lock, flags);
	row = find_row(table, &key);
	row->mapping_size = max(row->mapping_size, mapping_size);
	add_to(row->counts.stats, counts->stats, RVTLB_NR_WATCH_STATS);
	if (req) {
		row->sizes[rvtlb_size_bucket(req->size)] += counts->requests;
		row->remote_sizes[rvtlb_size_bucket(req->size)] += counts->remote;
	}
	raw_spin_unlock_irqrestore(&table->lock, flags);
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

static void init_table(struct table *table)
{
	unsigned int origin;

	raw_spin_lock_init(&table->lock);
	for (origin = 0; origin < RVTLB_NR_ORIGINS; origin++)
		table->rows[origin].key = (struct rvtlb_key) {
			.syscall = RVTLB_NO_SYSCALL, .origin = origin, .name = "other",
		};
}

struct rvtlb_watch *rvtlb_watch_start(enum rvtlb_watch_scope scope, int id,
				      enum rvtlb_watch_kind kind)
{
	bool has_root = scope == RVTLB_SENT_TO_PROCESS || (scope == RVTLB_SENT_BY && id);
	struct pid *root = has_root ? get_process(id) : NULL;
	struct rvtlb_watch *watch;
	unsigned int cpu;

	if (has_root && !root)
		return ERR_PTR(-ESRCH);
	if (scope == RVTLB_SENT_TO_CPU && (id < 0 || id >= nr_cpu_ids || !cpu_online(id)))
		return ERR_PTR(-ENODEV);
	watch = kvzalloc(struct_size(watch, tables, nr_cpu_ids), GFP_KERNEL);
	if (!watch) {
		put_pid(root);
		return ERR_PTR(-ENOMEM);
	}

	watch->root = root;
	watch->watcher = get_pid(task_tgid(current));
	watch->scope = scope;
	watch->cpu = id;
	watch->kind = kind;
	for (cpu = 0; cpu < nr_cpu_ids; cpu++)
		init_table(&watch->tables[cpu]);

	static_branch_inc(&rvtlb_reporting);
	mutex_lock(&watches_lock);
	list_add_rcu(&watch->node, &watches);
	mutex_unlock(&watches_lock);
	return watch;
}

void rvtlb_watch_stop(struct rvtlb_watch *watch)
{
	mutex_lock(&watches_lock);
	list_del_rcu(&watch->node);
	mutex_unlock(&watches_lock);
	static_branch_dec(&rvtlb_reporting);

	/* Other watches only compare their root. */
	if (watch->scope == RVTLB_SENT_TO_PROCESS)
		synchronize_rcu();
	put_pid(watch->root);
	put_pid(watch->watcher);
	kvfree_rcu(watch, rcu);
}

unsigned long rvtlb_watch_nr_rows(void)
{
	return nr_cpu_ids * ROWS_PER_CPU;
}

bool rvtlb_watch_read(struct rvtlb_watch *watch, unsigned long nth, struct rvtlb_row *row)
{
	struct table *table = &watch->tables[nth / ROWS_PER_CPU];

	raw_spin_lock_irq(&table->lock);
	*row = table->rows[nth % ROWS_PER_CPU];
	raw_spin_unlock_irq(&table->lock);
	return weight(row);
}

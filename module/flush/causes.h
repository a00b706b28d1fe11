/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The counters once more, by what the flushing task is doing or by who it is. That
 * is kept only while someone watches, and nothing here decides about safety.
 */
#ifndef RVTLB_CAUSES_H
#define RVTLB_CAUSES_H

#include <linux/sched.h>
#include <rvtlb/interface.h>

#include "fence/stats.h"

#define RVTLB_NO_SYSCALL	(-1)
#define RVTLB_CAUSE_ROWS	128	/* for each CPU; one more takes the rest */

/**
 * struct rvtlb_cause - what a row is about
 * @pid: by process: its id; otherwise 0
 * @syscall: the number of the system call, or RVTLB_NO_SYSCALL
 * @name: of the process or kernel thread; or "fault", "exit", "interrupt" or "other"
 */
struct rvtlb_cause {
	int pid;
	int syscall;
	char name[TASK_COMM_LEN];
};

/**
 * struct rvtlb_cause_row - what one cause has done on one CPU
 * @used: @cause is valid; read it with smp_load_acquire()
 * @cause: never changes after that
 * @counts: RVTLB_CAUSE_STATS, and the sizes of all requests
 * @remote_sizes: those of the remote ones
 */
struct rvtlb_cause_row {
	bool used;
	struct rvtlb_cause cause;
	struct rvtlb_counts counts;
	u64 remote_sizes[RVTLB_NR_BUCKETS];
};

struct rvtlb_watch;

/**
 * rvtlb_watch_start() - begin to count by cause
 * @pid: count this process and its descendants, or with 0 all; never the caller's process
 * @by_process: a row is a process, and not what it was doing
 *
 * A request that stays on its hart is counted only with profile=on.
 *
 * Context: It sleeps.
 * Return: The watch, or ERR_PTR() of -ESRCH or -ENOMEM.
 */
struct rvtlb_watch *rvtlb_watch_start(int pid, bool by_process);

/**
 * rvtlb_watch_stop() - end a watch, and free it
 * @watch: the watch
 *
 * Context: It sleeps.
 */
void rvtlb_watch_stop(struct rvtlb_watch *watch);

/**
 * rvtlb_watch_row() - one of the rows, whose counts go on growing
 * @watch: the watch
 * @nth: from 0
 *
 * Context: Any.
 * Return: The row, used or not; or NULL past the last.
 */
const struct rvtlb_cause_row *rvtlb_watch_row(const struct rvtlb_watch *watch, unsigned long nth);

/* The rest is for the flush path, in any context. */

extern unsigned long rvtlb_nr_watches;

static __always_inline bool rvtlb_is_watched(void)
{
	/* A flush that races with the start or the end of a watch may be counted or not. */
	return unlikely(data_race(rvtlb_nr_watches));
}

/* Add to the current task's row in each watch. */
void rvtlb_causes_add(enum rvtlb_stat stat, u64 n);
void rvtlb_causes_add_request(unsigned long size, unsigned int interrupted, unsigned int spared);

/* rvtlb_count() for one of RVTLB_CAUSE_STATS. */
static __always_inline void rvtlb_count_by_cause(enum rvtlb_stat stat, u64 n)
{
	rvtlb_count(stat, n);
	if (rvtlb_is_watched() && n)
		rvtlb_causes_add(stat, n);
}

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The counters once more, by the cause, process, origin or caller of each flush. They
 * are kept only while someone watches, and nothing here decides about safety.
 */
#ifndef RVTLB_WATCH_H
#define RVTLB_WATCH_H

#include <linux/jump_label.h>

#include "watch/rows.h"

/* Which flushes a watch counts: see docs/interface.md. */
enum rvtlb_watch_scope { RVTLB_SENT_BY, RVTLB_SENT_TO_CPU, RVTLB_SENT_TO_PROCESS };

enum rvtlb_watch_kind { RVTLB_BY_CAUSE, RVTLB_BY_PROCESS, RVTLB_BY_ORIGIN, RVTLB_BY_CALLER };

/* Why a flush has interrupted a hart. */
enum rvtlb_reason {
	RVTLB_SPARABLE, RVTLB_RUNNING, RVTLB_HOLDING, RVTLB_KERNEL_ADDRESS, RVTLB_NR_REASONS
};

static inline u64 *rvtlb_reason_count(struct rvtlb_watch_counts *counts, enum rvtlb_reason reason)
{
	u64 *const counters[RVTLB_NR_REASONS] = {
		[RVTLB_SPARABLE] = &counts->harts_sparable,
		[RVTLB_RUNNING] = &counts->harts_running,
		[RVTLB_HOLDING] = &counts->harts_holding,
		[RVTLB_KERNEL_ADDRESS] = &counts->harts_kernel,
	};

	return counters[reason];
}

/**
 * struct rvtlb_report - what the watches are told of one flush or one fence.i
 * @counts: as its sender sees it
 * @targets: the other harts that the kernel's own code interrupts, or would have
 * @interrupted: the other harts that were interrupted
 * @reasons: with profile=on, those harts by the reason
 */
struct rvtlb_report {
	struct rvtlb_watch_counts counts;
	struct cpumask targets, interrupted, reasons[RVTLB_NR_REASONS];
};

struct rvtlb_watch;

/**
 * rvtlb_watch_start() - begin to count
 * @scope: which flushes to count
 * @id: a process or a CPU. What is sent by 0 is sent by all but the caller's process.
 * @kind: what a row is about
 *
 * Context: It sleeps.
 * Return: The watch, or ERR_PTR() of -ESRCH, -ENODEV or -ENOMEM.
 */
struct rvtlb_watch *rvtlb_watch_start(enum rvtlb_watch_scope scope, int id,
				      enum rvtlb_watch_kind kind);

/* End a watch, and free it. It sleeps. */
void rvtlb_watch_stop(struct rvtlb_watch *watch);

/* Copy the first row from the *@nth on that has counted anything, and note which. Or say no. */
bool rvtlb_watch_read(struct rvtlb_watch *watch, unsigned long *nth, struct rvtlb_row *row);

/* Whether the process of a watch has exited, and all its descendants too. */
bool rvtlb_watch_is_over(struct rvtlb_watch *watch);

/* The current task is about to start @child. It is one of the hooks of notes.h. */
void rvtlb_watches_fork(struct task_struct *child);

/* The rest is for the flush path, in any context. */

/* On while there is a watch, and with profile=on. */
DECLARE_STATIC_KEY_FALSE(rvtlb_reporting);

/* Add @report to each watch that covers it. @req is NULL for the fence.i of user code. */
void rvtlb_watches_add(const struct rvtlb_request *req, const struct rvtlb_report *report);

/* Add @n to the counter @name, of this CPU and of the watches. */
#define rvtlb_count_watched(req, name, n) do {						\
	u64 __n = (n);									\
											\
	rvtlb_count(RVTLB_STAT_##name, __n);						\
	if (static_branch_unlikely(&rvtlb_reporting) && __n)				\
		rvtlb_watches_add(req, &(struct rvtlb_report) { .counts.name = __n });	\
} while (0)

#endif

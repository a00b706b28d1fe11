/* SPDX-License-Identifier: GPL-2.0-only */
/* What the profile, the watches and the tracepoint learn of a flush. None decides about safety. */
#ifndef RVTLB_REPORT_H
#define RVTLB_REPORT_H

#include "flush/state.h"
#include "watch/watch.h"

/*
 * Start @report for @req. With profile=on it gets one reason for each of @others, which are about
 * to be interrupted. After deferral, none is in harts_sparable. A batch's reasons are counted as
 * it grows.
 */
void rvtlb_find_reasons(struct rvtlb_report *report, const struct rvtlb_request *req,
			const struct cpumask *others, const struct rvtlb_state *state,
			bool after_deferral);

/* Note the harts in @report, and fire the tracepoint. @plan is NULL if the kernel flushes. */
void rvtlb_report(struct rvtlb_report *report, const struct rvtlb_request *req,
		  const struct rvtlb_plan *plan, enum rvtlb_transport transport,
		  struct cpumask *others, unsigned int deferred);

/**
 * rvtlb_report_fence_i() - count a fence.i for other harts
 * @caller: the return address of flush_icache_all(), or 0 if it is for user code
 * @targets: the other harts that the kernel's own code interrupts, or would have
 * @interrupted: those that are interrupted
 *
 * Context: Preemption is off.
 */
void rvtlb_report_fence_i(unsigned long caller, const struct cpumask *targets,
			  const struct cpumask *interrupted);

/* Add the reasons and the time to this CPU's counters. Any context. */
void rvtlb_count_profile(const struct rvtlb_watch_counts *counts);

#endif

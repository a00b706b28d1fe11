/* SPDX-License-Identifier: GPL-2.0-only */
/* What the profile, the watches and the tracepoint learn of a flush. None decides about safety. */
#ifndef RVTLB_REPORT_H
#define RVTLB_REPORT_H

#include "flush/state.h"
#include "watch/watch.h"

/*
 * Start @counts for @req. With profile=on it gets one reason for each of @others, which are about
 * to be interrupted. After deferral, none is in harts_sparable. A batch's reasons are counted as
 * it grows.
 */
void rvtlb_find_reasons(struct rvtlb_watch_counts *counts, const struct rvtlb_request *req,
			const struct cpumask *others, const struct rvtlb_state *state,
			bool after_deferral);

/* Note the harts in @counts, and fire the tracepoint. @plan is NULL if the kernel flushes. */
void rvtlb_report(struct rvtlb_watch_counts *counts, const struct rvtlb_request *req,
		  const struct rvtlb_plan *plan, enum rvtlb_transport transport,
		  struct cpumask *others, unsigned int deferred);

/* Add the reasons and the time to this CPU's counters. Any context. */
void rvtlb_count_profile(const struct rvtlb_watch_counts *counts);

#endif

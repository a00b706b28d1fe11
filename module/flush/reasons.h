/* SPDX-License-Identifier: GPL-2.0-only */
/* With profile=on: why each hart is interrupted. Nothing here decides about safety. */
#ifndef RVTLB_REASONS_H
#define RVTLB_REASONS_H

#include <rvtlb/knobs.h>

#include "watch/watch.h"

/**
 * rvtlb_find_reasons() - find one reason for each hart that a request is about to interrupt
 * @counts: gains those reasons
 * @req: the request; a batch's reasons are counted as it grows, and not here
 * @others: those harts
 * @settings: in effect
 * @after_deferral: lazy has already deferred what it can, so none of @others is in harts_sparable
 *
 * Context: Preemption is off.
 */
void rvtlb_find_reasons(struct rvtlb_watch_counts *counts, const struct rvtlb_request *req,
			const struct cpumask *others, const struct rvtlb_settings *settings,
			bool after_deferral);

/* Add the reasons and the time in @counts to this CPU's counters. Any context. */
void rvtlb_count_profile(const struct rvtlb_watch_counts *counts);

#endif

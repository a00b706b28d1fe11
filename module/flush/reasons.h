/* SPDX-License-Identifier: GPL-2.0-only */
/* With profile=on: why each hart is interrupted. Nothing here decides about safety. */
#ifndef RVTLB_REASONS_H
#define RVTLB_REASONS_H

#include "base/settings.h"
#include "fence/request.h"

/**
 * rvtlb_count_reasons() - count one reason for each hart that a request is about to interrupt
 * @req: the request; a batch's reasons are counted as it grows, and not here
 * @others: those harts
 * @settings: in effect
 * @after_sparing: @others are what lazy has left, so none counts as sparable
 *
 * Context: Preemption is off.
 */
void rvtlb_count_reasons(const struct rvtlb_request *req, const struct cpumask *others,
			 const struct rvtlb_settings *settings, bool after_sparing);

#endif

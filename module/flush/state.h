/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the flush path goes by. It writes nothing here but the table of ranges:
 * config/ makes each state, and decides when it takes effect.
 */
#ifndef RVTLB_STATE_H
#define RVTLB_STATE_H

#include <linux/rcupdate.h>
#include <rvtlb/knobs.h>
#include <rvtlb/policy.h>

#include "flush/ranges.h"

/**
 * struct rvtlb_state - the settings, and what is worked out from them in advance
 * @settings: the knobs
 * @policy: the row of the policy that they name
 * @limits: what they mean for the fences on this machine
 * @tracks: every hart's context switches are tracked
 * @batches_reclaim: the policy batches, and reclaim is hooked to make that safe
 * @defers_fence_i: icache=lazy, under a policy that defers flushes
 * @defers_kernel: kernel_flushes=lazy, likewise
 * @plain_page_faults: a fault of one page gets sfence.vma by address
 * @parks_by_ipi: a change of tables goes by IPI if that lets a hart park
 * @ranges: @table, or NULL unless batches are tracked
 * @rcu: to free it
 * @table: the ranges of the batches that began under this state
 *
 * Only @table ever changes. A state is replaced whole, so a flush sees the old
 * one or the new one.
 */
struct rvtlb_state {
	struct rvtlb_settings settings;
	struct rvtlb_policy policy;
	struct rvtlb_limits limits;
	bool tracks;
	bool batches_reclaim;
	bool defers_fence_i;
	bool defers_kernel;
	bool plain_page_faults;
	bool parks_by_ipi;
	struct rvtlb_ranges *ranges;
	struct rcu_head rcu;
	struct rvtlb_ranges table[];
};

/* Before the first settings and after the last, all is left to the kernel. */
extern struct rvtlb_state rvtlb_dormant;
extern struct rvtlb_state __rcu *rvtlb_state;

/**
 * rvtlb_current() - the state in effect
 *
 * Context: Preemption is off.
 * Return: The state, which is valid until preemption is on again.
 */
static inline const struct rvtlb_state *rvtlb_current(void)
{
	return rcu_dereference_sched(rvtlb_state);
}

/* Whether context switches have to be tracked, to defer flushes or for the profile. */
static inline bool rvtlb_needs_tracking(const struct rvtlb_settings *settings,
					const struct rvtlb_policy *policy)
{
	return policy->defers || (policy->hooks && settings->profile);
}

/**
 * rvtlb_state_alloc() - make a state, which is not in effect yet
 * @settings: valid on this machine
 * @policy: the one that they name
 *
 * Context: It sleeps.
 * Return: The state, for kfree(); or NULL.
 */
struct rvtlb_state *rvtlb_state_alloc(const struct rvtlb_settings *settings,
				      const struct rvtlb_policy *policy);

#endif

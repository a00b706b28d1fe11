// SPDX-License-Identifier: GPL-2.0-only

#include <linux/cpumask.h>
#include <linux/slab.h>

#include "base/machine.h"
#include "base/sections.h"
#include "flush/state.h"

struct rvtlb_state rvtlb_dormant;
struct rvtlb_state __rcu *rvtlb_state __hot_data = RCU_INITIALIZER(&rvtlb_dormant);

struct rvtlb_state *rvtlb_state_alloc(const struct rvtlb_settings *settings,
				      const struct rvtlb_policy *policy)
{
	bool has_ranges = policy->batches && settings->batch == RVTLB_BATCH_TRACKED;
	unsigned int fault_threshold = rvtlb_plan_fault_threshold(settings);
	struct rvtlb_state *state;

	state = kzalloc(struct_size(state, table, has_ranges ? rvtlb_ranges_table_size() : 0),
			GFP_KERNEL);
	if (!state)
		return NULL;

	state->settings = *settings;
	state->policy = *policy;
	state->ranges = has_ranges ? state->table : NULL;
	state->tracks = rvtlb_needs_tracking(settings, policy);
	state->batches_reclaim = policy->batches && rvtlb_machine.sees_refaults;
	state->defers_fence_i = policy->defers && settings->icache == RVTLB_ICACHE_LAZY;
	state->plain_page_faults = fault_threshold && fault_threshold != RVTLB_THRESHOLD_BALANCE &&
				   settings->fence != RVTLB_FENCE_SINVAL;
	if (nr_cpu_ids <= BITS_PER_LONG && !settings->profile && !policy->revise)
		state->shortcut = policy->flushes ? RVTLB_SHORTCUT_FLUSH : RVTLB_SHORTCUT_COUNT;
	return state;
}

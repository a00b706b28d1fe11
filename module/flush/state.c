// SPDX-License-Identifier: GPL-2.0-only

#include <linux/slab.h>

#include "base/machine.h"
#include "base/sections.h"
#include "flush/state.h"

/* A fault may come here while its text patch goes in or comes out. It then flushes everything. */
struct rvtlb_state rvtlb_dormant = {
	.limits = { .asid_bits = RVTLB_NO_ASID, .min_sinval = RVTLB_TABLE_ENTRIES },
};

struct rvtlb_state __rcu *rvtlb_state __hot_data = RCU_INITIALIZER(&rvtlb_dormant);

struct rvtlb_state *rvtlb_state_alloc(const struct rvtlb_settings *settings,
				      const struct rvtlb_policy *policy)
{
	bool has_ranges = policy->batches && settings->batch == RVTLB_BATCH_TRACKED;
	struct rvtlb_limits limits = rvtlb_plan_limits(settings, &rvtlb_machine);
	struct rvtlb_state *state;

	state = kzalloc(struct_size(state, table, has_ranges ? rvtlb_ranges_table_size() : 0),
			GFP_KERNEL);
	if (!state)
		return NULL;

	state->settings = *settings;
	state->policy = *policy;
	state->limits = limits;
	state->ranges = has_ranges ? state->table : NULL;
	state->tracks = rvtlb_needs_tracking(settings, policy);
	state->batches_reclaim = policy->batches && rvtlb_machine.sees_refaults;
	state->defers_fence_i = policy->defers && settings->icache == RVTLB_ICACHE_LAZY;
	state->defers_kernel = policy->defers && settings->kernel_flushes == RVTLB_KERNEL_LAZY;
	state->plain_page_faults = limits.fault_threshold && limits.min_sinval > 1 &&
				   limits.fault_threshold != RVTLB_THRESHOLD_BALANCE;
	state->parks_by_ipi = policy->defers && settings->park != RVTLB_PARK_OFF &&
			      settings->transport != RVTLB_TRANSPORT_SBI &&
			      !rvtlb_ipi_unsupported(&rvtlb_machine);
	return state;
}

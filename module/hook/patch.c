// SPDX-License-Identifier: GPL-2.0-only
/*
 * Hooks by a jump at the start of each function's body. That needs nothing of
 * the kernel but its symbols. An ftrace site comes before the body, so tracers
 * and BPF share the function, and see each call before we do.
 */

#include "hook/back_end.h"
#include "hook/displaced.h"
#include "text/jump.h"
#include "text/tasks.h"

static_assert(RVTLB_MAX_HOOKS <= RVTLB_MAX_JUMPS);

/* Each set has the slots from the index of its first hook on. */
static struct rvtlb_jump jumps[RVTLB_MAX_HOOKS];
static struct rvtlb_hook *owners[RVTLB_MAX_HOOKS];

static struct jump_set {
	struct rvtlb_jump *first;
	unsigned int count;
} sets[RVTLB_MAX_SETS];

static int prepare(struct rvtlb_jump *jump, struct rvtlb_error *why)
{
	struct rvtlb_hook *hook = owners[jump - jumps];
	struct rvtlb_code body = rvtlb_body_code(hook);

	rvtlb_hook_watch(hook, 0, 0);
	return rvtlb_jump_aim(jump, hook->replacement, why) ?:
	       rvtlb_displace(hook, &body, jump->site.size, why);
}

static int arm(struct rvtlb_hook_set *set, struct rvtlb_error *why)
{
	struct jump_set *ours = &sets[set->index];
	struct rvtlb_hook *hook;

	ours->count = 0;
	for_each_hook(hook, set) {
		struct rvtlb_jump *jump;

		if (!ours->first)
			ours->first = &jumps[hook->index];
		/* text/tasks.c could not find such a task, in the jump or in the module. */
		if (hook->reaped_callers) {
			rvtlb_hook_leave_out(hook);
			continue;
		}
		jump = ours->first + ours->count++;
		jump->code = hook->body;
		owners[jump - jumps] = hook;
	}
	return ours->count ? rvtlb_jumps_insert(ours->first, ours->count, prepare, why) : 0;
}

static int disarm(struct rvtlb_hook_set *set)
{
	if (sets[set->index].count) {
		rvtlb_jumps_remove(sets[set->index].first, sets[set->index].count);
		rvtlb_synchronize_tasks(false);
	}
	return 0;
}

const struct rvtlb_back_end rvtlb_patch_back_end = {
	.arm = arm,
	.disarm = disarm,
};

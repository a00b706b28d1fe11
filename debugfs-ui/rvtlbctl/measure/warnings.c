// SPDX-License-Identifier: GPL-2.0-only

#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "measure/command.h"
#include "measure/warnings.h"

/* For each operation. The rest of the machine flushes too, so "never" is rarely 0. */
#define NEXT_TO_NONE	0.001

/* The counter that moves when a knob has had a say. */
static const struct path {
	const char *knob;
	enum count count;
	const char *what;
} paths[] = {
	{ "threshold", COUNT_by_address, "nothing was flushed by address" },
	{ "balance_shift", COUNT_by_address, "nothing was flushed by address" },
	{ "tlb_entries", COUNT_by_address, "nothing was flushed by address" },
	{ "itlb_entries", COUNT_by_address, "nothing was flushed by address" },
	{ "fence", COUNT_by_address, "nothing was flushed by address" },
	{ "fault_threshold", COUNT_fault_whole, "no fault was large enough" },
	{ "batch", COUNT_req_batch, "no batch was flushed" },
	{ "transport", COUNT_remote, "no other hart was flushed" },
	{ "icache", COUNT_icache_spared, "no hart was spared a fence.i" },
};

void warnings_add(struct comparison *all, char *text)
{
	all->warnings = xgrow(all->warnings, all->nr_warnings + 1, sizeof(*all->warnings));
	all->warnings[all->nr_warnings++] = one_line(text);
	free(text);
}

/* Under any of the configurations of one workload. */
static bool moved(const struct comparison *all, const struct result *first, enum count count)
{
	const struct command *command = first->workload->command;
	/* What a counter counts may be very small, such as bytes. */
	double least = command && command->is_counter ? 0 : NEXT_TO_NONE;

	for (int i = 0; i < all->nr_configs; i++)
		if (result_count(&first[i], count) > least)
			return true;
	return false;
}

static bool is_at_stake(const struct comparison *all, const char *knob)
{
	return pairs_get(&all->configs->settings, knob) && comparison_varies(all, knob);
}

/* The first policy of the comparison that has the trait @with and lacks @without; or NULL. */
static const char *find_policy(const struct comparison *all, const char *with, const char *without)
{
	for (const struct config *each = all->configs; each < all->configs + all->nr_configs;
	     each++)
		if (config_has(each, with) && !(without && config_has(each, without)))
			return pairs_get(&each->settings, "policy");
	return NULL;
}

static void check_policies(struct comparison *all, const struct result *first)
{
	const char *deferring = find_policy(all, "spares", NULL);
	const char *batching = find_policy(all, "batches", "spares");
	const char *name = first->workload->name;

	if (deferring && !moved(all, first, COUNT_harts_spared))
		warnings_add(all, xasprintf("%s: %s, so the path of policy=%s never ran", name,
					    "no hart was spared", deferring));
	if (batching && find_policy(all, "flushes", "batches") &&
	    !moved(all, first, COUNT_batched_unmaps))
		warnings_add(all, xasprintf("%s: %s, so the path of policy=%s never ran", name,
					    "nothing was batched", batching));
}

static void check_workload(struct comparison *all, const struct result *first)
{
	const char *overridden = "over SBI the firmware overrides the threshold on other harts";
	const char *name = first->workload->name;

	if (is_at_stake(all, "policy"))
		check_policies(all, first);
	for (const struct path *path = paths; path < paths + ARRAY_SIZE(paths); path++)
		if (is_at_stake(all, path->knob) && !moved(all, first, path->count))
			warnings_add(all, xasprintf("%s: %s, so the path of %s never ran", name,
						    path->what, path->knob));
	if (is_at_stake(all, "threshold") && moved(all, first, COUNT_sbi))
		warnings_add(all, xasprintf("%s: %s; transport=ipi does not", name, overridden));
}

/* Where it is what is compared, its cost is the question. */
static void check_profile(struct comparison *all)
{
	const char *profile = pairs_get(&all->configs->settings, "profile");

	if (profile && !strcmp(profile, "on") && !comparison_varies(all, "profile") &&
	    find_policy(all, "hooks", NULL))
		warnings_add(all, xasprintf("profile=on, whose cost is in the figures of %s: %s",
					    "every policy but stock", "rvtlbctl set profile=off"));
}

void warnings_find(struct comparison *all)
{
	const struct command *command = all->workloads->command;

	check_profile(all);
	for (int i = 0; i < (command ? 1 : all->nr_results); i += all->nr_configs)
		check_workload(all, &all->results[i]);
	if (command && command->left_running)
		warnings_add(all, xasprintf("the command left something running, %s. %s",
					    "which was not waited for and was killed if in its group",
					    "End it with wait, or start a service with --setup"));
	if (scripts_left_running())
		warnings_add(all, xstrdup("--setup left something running: stop it in --cleanup"));
}

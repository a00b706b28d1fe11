// SPDX-License-Identifier: GPL-2.0-only

#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "measure/warnings.h"

/* For each operation. The rest of the machine flushes too, so "never" is rarely 0. */
#define NEXT_TO_NONE	0.001

/* The counter that moves when a knob, or one value of it, has had a say. */
static const struct path {
	const char *knob, *value;
	enum count count;
	const char *what;
} paths[] = {
	{ "policy", "lazy", COUNT_harts_spared, "no hart was spared" },
	{ "threshold", NULL, COUNT_by_address, "nothing was flushed by address" },
	{ "balance_shift", NULL, COUNT_by_address, "nothing was flushed by address" },
	{ "tlb_entries", NULL, COUNT_by_address, "nothing was flushed by address" },
	{ "itlb_entries", NULL, COUNT_by_address, "nothing was flushed by address" },
	{ "fence", NULL, COUNT_by_address, "nothing was flushed by address" },
	{ "fault_threshold", NULL, COUNT_fault_whole, "no fault was large enough" },
	{ "batch", NULL, COUNT_req_batch, "no batch was flushed" },
	{ "transport", NULL, COUNT_remote, "no other hart was flushed" },
};

static void add_warning(struct comparison *all, char *text)
{
	all->warnings = xgrow(all->warnings, all->nr_warnings + 1, sizeof(*all->warnings));
	all->warnings[all->nr_warnings++] = one_line(text);
	free(text);
}

/* Under any of the configurations of one workload. */
static bool moved(const struct comparison *all, const struct result *first, enum count count)
{
	for (int i = 0; i < all->nr_configs; i++)
		if (result_count(&first[i], count) > NEXT_TO_NONE)
			return true;
	return false;
}

static bool is_at_stake(const struct comparison *all, const char *knob, const char *value)
{
	bool used = !value;

	if (!pairs_get(&all->configs->settings, knob) || !comparison_varies(all, knob))
		return false;
	for (int i = 0; value && i < all->nr_configs; i++)
		used |= !strcmp(pairs_get(&all->configs[i].settings, knob), value);
	return used;
}

static void check_workload(struct comparison *all, const struct result *first)
{
	const char *overridden = "over SBI the firmware overrides the threshold on other harts";
	const char *name = first->workload->name;

	for (const struct path *path = paths; path < paths + ARRAY_SIZE(paths); path++)
		if (is_at_stake(all, path->knob, path->value) && !moved(all, first, path->count))
			add_warning(all, xasprintf("%s: %s, so the path of %s%s%s never ran", name,
						   path->what, path->knob, path->value ? "=" : "",
						   path->value ?: ""));

	if (is_at_stake(all, "policy", "eager") && is_at_stake(all, "policy", "batched") &&
	    !moved(all, first, COUNT_batched_unmaps))
		add_warning(all, xasprintf("%s: nothing was batched, so the path of %s never ran",
					   name, "policy=batched"));
	if (is_at_stake(all, "threshold", NULL) && moved(all, first, COUNT_sbi))
		add_warning(all, xasprintf("%s: %s; transport=ipi does not", name, overridden));
}

void warnings_find(struct comparison *all)
{
	for (int i = 0; i < all->nr_results; i += all->nr_configs)
		check_workload(all, &all->results[i]);
}

// SPDX-License-Identifier: GPL-2.0-only

#include <stdlib.h>
#include <string.h>
#include <rvtlb/policy.h>

#include "lib/util.h"
#include "measure/warnings.h"
#include "sys/module.h"
#include "sys/settings.h"
#include "tune/advice.h"

static const struct pair knob_changes[] = {
	{ "threshold", "0" }, { "threshold", "8" }, { "threshold", "32" }, { "threshold", "128" },
	{ "threshold", "511" },
	{ "batch", "whole" }, { "fence", "sfence" }, { "transport", "sbi" },
	{ "transport", "ipi" }, { "fault_threshold", "same" }, { "icache", "stock" },
	{ "park", "on" }, { "park", "off" },
};

static const struct rvtlb_policy builtin[] = { RVTLB_BUILTIN_POLICIES };

static struct comparison work, *latest;
static struct pairs defaults;

/* Returns whether the module took them. */
static bool try_on_defaults(const struct pairs *settings, const struct pair *change)
{
	struct pairs wanted = { };
	int err;

	pairs_merge(&wanted, &defaults);
	pairs_merge(&wanted, settings);
	pairs_set(&wanted, change->name, change->value);
	err = module_try(&wanted);
	pairs_free(&wanted);
	return !err;
}

static bool applies(const struct pairs *from, const struct pair *change)
{
	const char *old = pairs_get(from, change->name) ?: pairs_get(&defaults, change->name);
	char *automatic = xasprintf("auto_%s", change->name);
	bool does_something = try_on_defaults(from, change);
	struct pairs info = module_info();

	/* Some knobs' "auto" stands for one of their other values. That of park does not. */
	if (!strcmp(old, "auto"))
		old = pairs_get(&info, automatic) ?: old;
	does_something &= strcmp(old, change->value) != 0 &&
			  has_word(pairs_get(&info, "policy_traits"), "flushes") &&
			  !has_word(pairs_get(&info, "idle_knobs"), change->name);
	pairs_free(&info);
	free(automatic);
	return does_something;
}

static void forget_latest(void)
{
	comparison_free(latest);
	free(latest->configs);
}

/* A knob that an earlier step set may do nothing under a later step's policy. */
static struct config make_config(const struct pairs *settings)
{
	struct pairs start = { };
	char *text = pairs_format(settings);
	struct config config;

	pairs_merge(&start, &defaults);
	pairs_merge(&start, settings);
	config = config_prepare(text + (settings->count == 1 ? strlen("policy=") : 0), &start);
	pairs_free(&start);
	free(text);
	return config;
}

static double *measure(const struct pairs *settings, int count, int rounds)
{
	char *title = xasprintf("comparing %d settings", count);
	double *speeds, *next;

	forget_latest();
	*latest = work;
	latest->title = title;
	latest->rounds = rounds;
	latest->nr_configs = count;
	latest->configs = xcalloc(count, sizeof(*latest->configs));
	for (int i = 0; i < count; i++)
		latest->configs[i] = make_config(&settings[i]);
	comparison_run(latest);
	latest->title = NULL;
	free(title);

	speeds = xcalloc((size_t)latest->nr_results * rounds, sizeof(*speeds));
	next = speeds;
	for_each_result(result, latest)
		for (int round = 0; round < rounds; round++)
			*next++ = result->workload->higher_is_better ? result->samples[round] :
								       1 / result->samples[round];
	return speeds;
}

/* It starts from the last built-in policy that works, under which most knobs have a say. */
static void choose_start(struct pairs *start)
{
	for (const struct rvtlb_policy *each = &builtin[RVTLB_LAZY]; each->flushes; each--)
		if (try_on_defaults(start, &(struct pair) { "policy", (char *)each->name }))
			return pairs_set(start, "policy", each->name);
	die("%s", module_fact("last_error"));
}

void advice_find(struct advice *advice, const struct comparison *the_work)
{
	char *policies = module_fact("policies"), *rest = policies, *policy;
	struct pair *changes = xcalloc(ARRAY_SIZE(knob_changes) + strlen(policies),
				       sizeof(*changes));
	struct climb *climb = &advice->climb;
	struct pairs stock = { };

	work = *the_work;
	latest = &advice->last;
	defaults = config_defaults();
	*advice = (struct advice) {
		.climb = {
			.changes = changes, .nr_changes = ARRAY_SIZE(knob_changes),
			.rounds = work.rounds ?: CLIMB_ROUNDS, .nr_rows = work.nr_workloads,
			.margin = work.margin, .applies = applies, .measure = measure,
		},
	};
	memcpy(changes, knob_changes, sizeof(knob_changes));
	while ((policy = strsep(&rest, " ")))
		changes[climb->nr_changes++] = (struct pair) { "policy", xstrdup(policy) };
	free(policies);

	choose_start(&climb->best);
	pairs_set(&stock, "policy", builtin[RVTLB_STOCK].name);
	advice->recommended = climb_run(climb, &stock);
	warnings_find(latest);
	pairs_merge(&advice->settings, &latest->configs[1].settings);
	pairs_free(&stock);
	pairs_free(&defaults);
}

void advice_free(struct advice *advice)
{
	struct climb *climb = &advice->climb;

	forget_latest();
	for (int i = ARRAY_SIZE(knob_changes); i < climb->nr_changes; i++)
		free(climb->changes[i].value);
	free((void *)climb->changes);
	climb_free(climb);
	pairs_free(&advice->settings);
}

// SPDX-License-Identifier: GPL-2.0-only

#include <stdlib.h>
#include <string.h>
#include <rvtlb/knobs.h>

#include "lib/util.h"
#include "machine/shootdowns.h"
#include "measure/config.h"
#include "sys/module.h"
#include "sys/settings.h"

#define BALANCE_KNOBS		"balance_shift tlb_entries itlb_entries"

struct config config_as_found(void)
{
	struct config config = {
		.name = xstrdup("as-found"),
		.as_found = true,
		.firmware_sees = firmware_sees_flushes(),
	};

	if (!config.firmware_sees)
		config.blindness = firmware_blindness();
	if (module_is_readable()) {
		config.settings = module_settings();
		config.traits = module_fact("policy_traits");
		config.idle_knobs = module_fact("idle_knobs");
	}
	return config;
}

struct config config_prepare(const char *text, const struct pairs *start)
{
	struct pairs named = { }, wanted = { };
	struct config config;

	pairs_parse(&named, text, "policy");
	if (!named.count)
		die_usage("a CONFIG is empty: give a policy, or knob=value");
	pairs_merge(&wanted, start);
	pairs_merge(&wanted, &named);
	module_apply(&wanted);

	config = config_as_found();
	config.as_found = false;
	free(config.name);
	config.name = trim(one_line(text));

	/* Else two equal configurations would pass for a test of that knob. */
	for_each_pair(knob, &named) {
		const char *value = pairs_get(&config.settings, knob->name);

		if (has_word(config.idle_knobs, knob->name) &&
		    strcmp(value, pairs_get(start, knob->name)) != 0)
			die_usage("%s=%s does nothing under policy=%s threshold=%s: add %s",
				  knob->name, value, pairs_get(&config.settings, "policy"),
				  pairs_get(&config.settings, "threshold"),
				  !has_word(config.idle_knobs, "threshold") &&
				  has_word(BALANCE_KNOBS, knob->name) ?
				  "threshold=balance" : "a policy that uses it");
	}
	pairs_free(&named);
	pairs_free(&wanted);
	return config;
}

static const struct rvtlb_knob knobs[] = { RVTLB_KNOBS(RVTLB_KNOB_ROW) };

/* Whether the knob @name does something under "batched" or, unless @batches, under "eager". */
static bool shapes_flushes(const char *name, bool batches, const struct pairs *settings)
{
	bool balances = !strcmp(pairs_get(settings, "threshold"), "balance");

	for (const struct rvtlb_knob *knob = knobs; knob < knobs + ARRAY_SIZE(knobs); knob++)
		if (!strcmp(knob->name, name))
			return knob->needs == RVTLB_NEEDS_FLUSHES ||
			       (knob->needs == RVTLB_NEEDS_BATCHES && batches) ||
			       (knob->needs == RVTLB_NEEDS_BALANCE && balances);
	return false;
}

void config_leave_observe(struct pairs *settings, const struct pairs *named)
{
	char *policies = module_fact("policies"), *idle = module_fact("idle_knobs");
	bool batches = has_word(policies, "batched");
	const char *policy = batches ? "batched" : "eager";

	for_each_pair(knob, named) {
		if (strcmp(pairs_get(settings, "policy"), "observe") != 0 ||
		    pairs_get(named, "policy") || module_only_observes() ||
		    !has_word(idle, knob->name) || !shapes_flushes(knob->name, batches, settings))
			continue;
		notice("%s does nothing under policy=observe, so policy=%s takes its place",
		       knob->name, policy);
		pairs_set(settings, "policy", policy);
	}
	free(policies);
	free(idle);
}

struct pairs config_start(char * const *texts, int count)
{
	struct pairs start = module_settings();

	for (int i = 0; i < count; i++) {
		struct pairs named = { };

		pairs_parse(&named, texts[i], "policy");
		config_leave_observe(&start, &named);
		pairs_free(&named);
	}
	return start;
}

struct pairs config_defaults(void)
{
	struct pairs settings = module_settings(), defaults = { };
	char *text = module_fact("defaults");

	pairs_parse(&defaults, text, NULL);
	for_each_pair(knob, &defaults)
		if (!has_word("policy " BALANCE_KNOBS, knob->name))
			pairs_set(&settings, knob->name, knob->value);
	pairs_free(&defaults);
	free(text);
	return settings;
}

bool config_has(const struct config *config, const char *trait)
{
	return config->traits && has_word(config->traits, trait);
}

void config_free(struct config *config)
{
	free(config->name);
	free(config->traits);
	free(config->idle_knobs);
	pairs_free(&config->settings);
}

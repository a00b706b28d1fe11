// SPDX-License-Identifier: GPL-2.0-only

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <rvtlb/knobs.h>

#include "lib/progress.h"
#include "lib/util.h"
#include "measure/command.h"
#include "measure/comparison.h"
#include "sys/module.h"
#include "sys/shootdowns.h"

#define DEFAULT_MILLISECONDS	200
#define COUNTER_MILLISECONDS	1000
#define BALANCE_KNOBS		"balance_shift tlb_entries itlb_entries"

struct config config_as_found(void)
{
	struct config config = {
		.name = xstrdup("as-found"),
		.as_found = true,
		.firmware_sees = firmware_sees_flushes(),
	};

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

static void record(struct result *result, const struct sample *sample, int round)
{
	result->samples[round] = sample->value;
	result->operations += sample->operations;
	for (int i = 0; i < NR_COUNTS; i++)
		result->counts.of[i] += sample->counts.of[i];
}

/* Round -1 is the warm-up. Changing the settings is never timed. */
static void take_sample(const struct comparison *all, struct result *result, int round)
{
	const struct workload *workload = result->workload;
	const struct config *config = result->config;
	struct sample samples[MAX_FIGURES];
	char *stamp;

	if (!config->as_found)
		module_apply(&config->settings);
	stamp = module_stamp(&config->settings);
	scripts_before_sample(&all->scripts);
	if (workload->command)
		sample_command(workload->command, all->milliseconds, samples);
	else
		*samples = sample_workload(workload, all->milliseconds);
	scripts_after_sample(&all->scripts);
	module_check_stamp(&config->settings, stamp);
	free(stamp);

	for (long row = 0; round >= 0 && row < (workload->command ? all->nr_workloads : 1); row++)
		record(&result[row * all->nr_configs], &samples[row], round);
}

/* It goes by the warm-up alone, so that no sample has a say in how many there are. */
static int rounds_that_fit(const struct comparison *all, double warm_up)
{
	int rounds = (int)fmin(all->rounds, fmax(2, all->seconds / warm_up - 1));

	return MAX(1, rounds - rounds % all->nr_configs);
}

/* One run of a command gives all its figures. */
static void measure(struct comparison *all)
{
	int configs = all->nr_configs, runs = all->workloads->command ? configs : all->nr_results;
	long done = 0, total = (all->rounds + 1L) * runs;
	double start = now();

	for (int round = -1; round < all->rounds; round++) {
		if (!round && all->seconds > 0)
			all->rounds = rounds_that_fit(all, now() - start);
		for (int i = 0; i < runs; i++) {
			int config = config_in_turn(round + 1 + i / configs, i % configs, configs);

			progress(all->title, done++, total);
			take_sample(all, &all->results[i - i % configs + config], round);
		}
	}
	progress(all->title, total, total);
}

static void conclude(const struct comparison *all, struct result *result)
{
	const struct result *baseline = result_baseline(all, result);
	bool higher = result->workload->higher_is_better;

	if (result == baseline) {
		result->speedup = (struct estimate) { 1, 1, 1 };
		result->verdict = BASELINE;
		return;
	}
	result->speedup = estimate_ratio((higher ? result : baseline)->samples,
					 (higher ? baseline : result)->samples, all->rounds,
					 all->nr_results - all->nr_workloads);
	result->verdict = judge(result->speedup, all->margin);
}

/* The rounds are fixed before the first: to stop when the answer pleases would bias it. */
void comparison_run(struct comparison *all)
{
	all->rounds = all->rounds ?: balanced_rounds(DEFAULT_ROUNDS, all->nr_configs);
	all->milliseconds = all->milliseconds ?: all->workloads->command ? COUNTER_MILLISECONDS :
						 DEFAULT_MILLISECONDS;
	all->nr_results = all->nr_workloads * all->nr_configs;
	all->results = xcalloc(all->nr_results, sizeof(*all->results));
	for (int i = 0; i < all->nr_results; i++)
		all->results[i] = (struct result) {
			.workload = &all->workloads[i / all->nr_configs],
			.config = &all->configs[i % all->nr_configs],
			.samples = xcalloc(all->rounds, sizeof(double)),
		};

	measure(all);
	for_each_result(result, all)
		conclude(all, result);
}

void comparison_free(struct comparison *all)
{
	for_each_result(result, all)
		free(result->samples);
	for (int i = 0; i < all->nr_configs; i++)
		config_free(&all->configs[i]);
	for (int i = 0; i < all->nr_warnings; i++)
		free(all->warnings[i]);
	free(all->results);
	free(all->warnings);
}

bool comparison_varies(const struct comparison *all, const char *knob)
{
	for (int i = 1; i < all->nr_configs; i++)
		if (strcmp(pairs_get(&all->configs[i].settings, knob),
			   pairs_get(&all->configs->settings, knob)) != 0)
			return true;
	return false;
}

char *comparison_settings(const struct comparison *all, const struct config *config, bool varying)
{
	char *text = xstrdup("");

	for_each_pair(knob, &config->settings)
		if (comparison_varies(all, knob->name) == varying)
			append(&text, "%s%s=%s", *text ? " " : "", knob->name, knob->value);
	return text;
}

const struct result *result_baseline(const struct comparison *all, const struct result *result)
{
	return result - (result - all->results) % all->nr_configs;
}

double result_round_speedup(const struct comparison *all, const struct result *result, int round)
{
	double ratio = result->samples[round] / result_baseline(all, result)->samples[round];

	return result->workload->higher_is_better ? ratio : 1 / ratio;
}

double result_count(const struct result *result, enum count count)
{
	const struct config *config = result->config;
	bool counted = true;

	if (count >= COUNT_SBI_CALLS && count <= COUNT_SBI_FENCE_I)
		counted = config->firmware_sees;
	else if (count == COUNT_remote || count == COUNT_harts_interrupted ||
		 count == COUNT_icache_remote)
		counted = config_has(config, "hooks");
	else if (count < COUNT_SBI_CALLS)
		counted = config_has(config, "flushes");
	return counted ? result->counts.of[count] / result->operations : NAN;
}

double result_fence_i_calls(const struct result *result)
{
	return result_count(result, result->config->firmware_sees ? COUNT_SBI_FENCE_I :
								    COUNT_icache_remote);
}

/* The flushes are counted by whoever counts their harts, so that the two figures agree. */
double result_remote_calls(const struct result *result)
{
	enum count flushes = config_has(result->config, "hooks") ? COUNT_remote : COUNT_SBI_CALLS;

	return result_count(result, flushes) + result_fence_i_calls(result);
}

/*
 * The firmware counts the sender's own fence too, and the stock kernel nearly
 * always asks for it.
 */
double result_harts_interrupted(const struct result *result)
{
	double harts = result_count(result, COUNT_harts_interrupted);

	if (!isnan(harts))
		return harts;
	harts = result_count(result, COUNT_SBI_FENCES) - result_count(result, COUNT_SBI_CALLS);
	return isnan(harts) ? NAN : MAX(harts, result_count(result, COUNT_SBI_CALLS));
}

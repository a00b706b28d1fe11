// SPDX-License-Identifier: GPL-2.0-only

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/progress.h"
#include "lib/util.h"
#include "measure/command.h"
#include "measure/comparison.h"
#include "sys/settings.h"
#include "sys/undo.h"

#define DEFAULT_MILLISECONDS	200
#define COUNTER_MILLISECONDS	1000

static void add_workload(struct comparison *all, struct workload workload, bool optional)
{
	char *reason = workload_unsupported(&workload);
	struct workload *list;

	if (reason && !optional)
		die("%s", reason);
	if (reason) {
		notice("skipped: %s", reason);
		free(reason);
		return;
	}
	list = xgrow((void *)all->workloads, all->nr_workloads + 1, sizeof(*list));
	list[all->nr_workloads++] = workload;
	all->workloads = list;
}

void comparison_add_workload(struct comparison *all, struct workload workload)
{
	add_workload(all, workload, false);
}

void comparison_add_suite(struct comparison *all)
{
	for (const struct workload_type *type = workload_types; type->name; type++)
		add_workload(all, workload_parse(type->name), true);
}

void comparison_prepare(struct comparison *all, char * const *texts, int count,
			const struct pairs *start)
{
	module_restore_at_exit();
	all->nr_configs = count;
	all->configs = xcalloc(count, sizeof(*all->configs));
	for (int i = 0; i < count; i++)
		all->configs[i] = config_prepare(texts[i], start);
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

static struct comparison *running;
static int complete_rounds;

static void conclude_early(void)
{
	int planned = running->rounds;

	progress(running->title, 1, 1);
	running->rounds = complete_rounds;
	for_each_result(result, running)
		conclude(running, result);
	running->interrupted(running, planned);
}

/* Whether each configuration can have each turn once more. No sample's value has a say in that. */
static bool has_time(const struct comparison *all, double start, double round_seconds)
{
	return all->seconds <= 0 || complete_rounds < 2 || complete_rounds % all->nr_configs ||
	       now() + all->nr_configs * round_seconds <= start + all->seconds;
}

/* One run of a command gives all its figures. */
static void measure(struct comparison *all)
{
	int configs = all->nr_configs, runs = all->workloads->command ? configs : all->nr_results;
	long done = 0, total = (all->rounds + 1L) * runs;
	double start = now(), round_seconds = 0;

	running = all;
	complete_rounds = 0;
	for (int round = -1; round < all->rounds && has_time(all, start, round_seconds); round++) {
		double begun = now();

		for (int i = 0; i < runs; i++) {
			int config = config_in_turn(round + 1 + i / configs, i % configs, configs);

			progress(all->title, done++, total);
			take_sample(all, &all->results[i - i % configs + config], round);
		}
		round_seconds = now() - begun;
		complete_rounds = round + 1;
		if (all->interrupted && complete_rounds)
			undo_before_last_words(conclude_early);
	}
	if (all->interrupted)
		undo_before_last_words(NULL);
	all->rounds = complete_rounds;
	progress(all->title, total, total);
}

/* To stop when the answer pleases would bias it, so only the clock or the user cuts the rounds. */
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

const char *comparison_blindness(const struct comparison *all)
{
	for_each_result(result, all)
		if (isnan(result_remote_calls(result)))
			return result->config->blindness ?: "a counter was reset meanwhile";
	return NULL;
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

// SPDX-License-Identifier: GPL-2.0-only
/* verify: the search for stale translations, under each policy or each CONFIG. */

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "lib/json.h"
#include "lib/progress.h"
#include "lib/util.h"
#include "measure/comparison.h"
#include "stale/changes.h"
#include "stale/trial.h"
#include "sys/cpus.h"
#include "sys/module.h"
#include "sys/platform.h"
#include "sys/thp.h"
#include "sys/undo.h"

#define VERIFY_ROUNDS	4
#define MORE_HUGETLB	8	/* pages of each size: enough to copy and migrate on any node */
#define USUAL_THRESHOLD	64

/* Under one CONFIG. */
static struct tally {
	const char *name;
	int passed;
	struct pairs stale, skipped;	/* by case, with the remark */
} tally;

static void count_outcome(const struct outcome *outcome, int done, int total)
{
	progress(tally.name, done, total);
	if (outcome->stale || *outcome->remark)
		pairs_set(outcome->stale ? &tally.stale : &tally.skipped, outcome->name,
			  outcome->remark);
	else
		tally.passed++;
}

/* If it cannot be had, those cases say that they were skipped. */
static void provide_huge_pages(void)
{
	static const char * const pools[] = {
		"/sys/kernel/mm/hugepages/hugepages-2048kB/nr_hugepages",
		"/sys/kernel/mm/hugepages/hugepages-64kB/nr_hugepages",
	};

	for (size_t i = 0; i < ARRAY_SIZE(pools); i++) {
		char *old = read_file(pools[i]), *more;

		if (!old)
			continue;
		more = xasprintf("%ld", strtol(old, NULL, 10) + MORE_HUGETLB);
		undo_add(pools[i], old);
		write_file(pools[i], more);
		free(more);
		free(old);
	}
	if (thp_exists(HUGE_PAGE))
		thp_choose(HUGE_PAGE);
}

static void print_tally(void)
{
	struct pairs said = { };

	printf("%s: %s: %d cases passed, %zu failed, %zu skipped\n", tally.name,
	       tally.stale.count ? "STALE" : "ok", tally.passed, tally.stale.count,
	       tally.skipped.count);
	for_each_pair(each, &tally.stale)
		printf("  STALE %s%s%s\n", each->name, *each->value ? ": " : "", each->value);

	/* Each reason once. */
	for_each_pair(each, &tally.skipped) {
		if (!pairs_get(&said, each->value))
			printf("  skipped %s, and the like: %s\n", each->name, each->value);
		pairs_set(&said, each->value, "");
	}
	pairs_free(&said);
	fflush(stdout);
}

static void json_tally(const struct config *config)
{
	json_object(NULL);
	json_string("config", config->name);
	json_pairs("settings", &config->settings);
	json_count("passed", tally.passed);
	json_pairs("stale", &tally.stale);
	json_pairs("skipped", &tally.skipped);
	json_close();
}

static bool verify_config(const struct config *config, const struct options *options)
{
	const char *threshold = pairs_get(&config->settings, "threshold");
	struct search search = {
		.rounds = options->rounds ?: VERIFY_ROUNDS,
		.threshold = strtol(threshold, NULL, 10) ?: USUAL_THRESHOLD,
		.nr_witnesses = NR_WITNESSES,
		.report = count_outcome,
	};
	bool stale;

	tally = (struct tally) { .name = config->name };
	module_apply(&config->settings);
	progress(tally.name, 0, 1);
	stale = find_stale(&search);

	if (options->json)
		json_tally(config);
	else
		print_tally();
	pairs_free(&tally.stale);
	pairs_free(&tally.skipped);
	return stale;
}

static int prepare_configs(struct config **configs, const struct options *options)
{
	char *policies = module_fact("policies"), *rest = policies, *text;
	struct pairs start = module_settings();
	int count = 0;

	notice("verify switches the whole machine's flush policy while it runs");
	module_restore_at_exit();
	while ((text = options->nr_words ? options->words[count] : strsep(&rest, " "))) {
		*configs = xgrow(*configs, count + 1, sizeof(**configs));
		(*configs)[count++] = config_prepare(text, &start);
	}
	pairs_free(&start);
	free(policies);
	return count;
}

static void print_conclusion(bool stale)
{
	if (stale)
		puts("A hart used a translation after its flush. Do not use those settings here.");
	else if (cpus_count() == 1)
		puts("Nothing was stale, but one hart shows nothing about remote flushes.");
	else
		puts("Nothing was stale.");
	if (platform_is_emulated())
		puts("An emulator hides a wrong address, stride or ASID; a board would not.");
}

void cmd_verify(const struct options *options)
{
	struct config *configs = NULL;
	bool stale = false;
	int count;

	lock_machine();
	count = prepare_configs(&configs, options);
	provide_huge_pages();

	if (options->json) {
		json_begin();
		platform_json();
		json_array("results");
	}
	for (int i = 0; i < count; i++) {
		stale |= verify_config(&configs[i], options);
		config_free(&configs[i]);
	}
	free(configs);

	if (options->json) {
		json_close();
		json_bool("stale", stale);
		json_end();
	} else {
		print_conclusion(stale);
	}
	if (stale)
		exit(EXIT_FAILURE);
}

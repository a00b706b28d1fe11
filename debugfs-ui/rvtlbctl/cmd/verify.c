// SPDX-License-Identifier: GPL-2.0-only
/* verify: the search for stale translations, under each policy or each CONFIG. */

#include <stdlib.h>
#include <string.h>
#include <rvtlb/obstacles.h>

#include "cmd/commands.h"
#include "lib/progress.h"
#include "lib/util.h"
#include "report/findings.h"
#include "stale/changes.h"
#include "stale/trial.h"
#include "sys/cpus.h"
#include "sys/journal.h"
#include "sys/module.h"
#include "sys/thp.h"
#include "sys/undo.h"

#define VERIFY_ROUNDS	4
#define MORE_HUGETLB	8	/* pages of each size: enough to copy and migrate on any node */
#define USUAL_THRESHOLD	64

/* Of the CONFIG that is being tested. */
static struct tally *tally;
static char *stamp;

/* The report comes last, and a machine that loses flushes may not live to print it. */
static void count_outcome(const struct outcome *outcome, int done, int total)
{
	progress(tally->config.name, done, total);
	if (outcome->stale && !tally->stale.count)
		notice("\"%s\" was stale under %s", outcome->name, tally->config.name);
	module_check_stamp(&tally->config.settings, stamp);

	/* Only icache=lazy takes new pages of code out of the kernel's hands. */
	tally->kernels_own += outcome->stale && outcome->is_of_shared_code &&
			      (has_word(tally->config.idle_knobs, "icache") ||
			       strcmp(pairs_get(&tally->config.settings, "icache"), "lazy") != 0);
	if (outcome->stale || *outcome->remark)
		pairs_set(outcome->stale ? &tally->stale : &tally->skipped, outcome->name,
			  outcome->remark);
	else
		tally->passed++;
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
		undo_write(pools[i], more);
		free(more);
		free(old);
	}
	if (thp_exists(HUGE_PAGE))
		thp_choose(HUGE_PAGE);
}

static void verify_config(long rounds)
{
	const struct pairs *settings = &tally->config.settings;
	struct search search = {
		.rounds = rounds,
		.threshold = strtol(pairs_get(settings, "threshold"), NULL, 10) ?: USUAL_THRESHOLD,
		.nr_witnesses = NR_WITNESSES,
		.report = count_outcome,
	};

	module_apply(settings);
	stamp = module_stamp(settings);
	progress(tally->config.name, 0, 1);
	find_stale(&search);
	free(stamp);
}

static void prepare_configs(struct findings *findings, const struct options *options)
{
	char *policies = module_fact("policies"), *rest = policies, *text;
	struct pairs start = config_start(options->words, options->nr_words);

	notice("verify switches the whole machine's flush policy while it runs");
	module_restore_at_exit();
	while ((text = options->nr_words ? options->words[findings->count] : strsep(&rest, " "))) {
		findings->tallies = xgrow(findings->tallies, findings->count + 1, sizeof(*tally));
		findings->tallies[findings->count++] = (struct tally) {
			.config = config_prepare(text, &start),
		};
	}
	pairs_free(&start);
	free(policies);
}

void cmd_verify(const struct options *options)
{
	static struct findings findings;
	bool all_tested = true;

	lock_machine();
	prepare_configs(&findings, options);
	provide_huge_pages();
	if (module_only_observes())
		pairs_set(&findings.untested, "any flush of rvtlb's own", RVTLB_ONLY_OBSERVES);
	if (cpus_count() == 1)
		pairs_set(&findings.untested, "remote flushes",
			  "it has one hart: give it more, or bring more online");

	for (tally = findings.tallies; tally < findings.tallies + findings.count; tally++) {
		verify_config(options->rounds ?: VERIFY_ROUNDS);
		all_tested &= tally->passed > 0;
	}
	(options->json ? findings_json : findings_print)(&findings);
	if (findings_are_stale(&findings) || !all_tested)
		exit(EXIT_FAILURE);
}

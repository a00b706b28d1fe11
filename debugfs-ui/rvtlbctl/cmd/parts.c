// SPDX-License-Identifier: GPL-2.0-only

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cmd/parts.h"
#include "lib/json.h"
#include "lib/util.h"
#include "report/report.h"
#include "sys/cpus.h"
#include "sys/module.h"

#define MAX_ROUNDS	(4 * DEFAULT_ROUNDS)

#define SET_TEXT(array, text)	snprintf(array, sizeof(array), "%s", text)

void part_doctor(struct summary *summary, double deadline, FILE *out, bool json)
{
	struct checkup checkup = check_machine();

	(void)deadline;
	if (checkup.no_insmod && !module_is_loaded())
		SET_TEXT(summary->refusal, checkup.no_insmod);
	report_checkup(out, &checkup, json);
}

static void summarise_verification(struct summary *summary, const struct verification *found)
{
	const struct tally *first = found->tallies;

	summary->harts = cpus_count();
	summary->online_harts = cpus_online();
	summary->verify_seconds = found->round_seconds;
	if (found->best_policy)
		SET_TEXT(summary->policy, found->best_policy);
	summary->first_passed = first->passed && !is_stale_by_rvtlb(first);
	summary->first_has_kernel_bug = first->kernels_own > 0;
	for_each_tally(tally, found) {
		summary->cases += tally->passed;
		summary->skipped += (int)tally->skipped.count;
		summary->stale_code |= tally->by_shared_code;
		summary->stale_data |= tally->by_refault;
		if (is_stale_by_rvtlb(tally))
			SET_TEXT(summary->stale, tally->config.name);
	}
}

static void list_untested(struct summary *summary, const struct verification *found)
{
	char *names = xstrdup("");

	for (int i = 0; i < found->nr_left; i++)
		append(&names, "%s%s", i ? "; " : "", found->tallies[found->count + i].config.name);
	summary->nr_untested = found->nr_left;
	summary->nr_tested += found->count;
	SET_TEXT(summary->untested, names);
	free(names);
}

static void verify_some(struct summary *summary, char *config, double deadline, FILE *out,
			bool json)
{
	struct pairs start = config_defaults();
	struct verification found = verify_until(&config, !!config, &start,
						 config ? 0 : summary->nr_tested, deadline);

	summarise_verification(summary, &found);
	if (!config)
		list_untested(summary, &found);
	report_verification(out, &found, json);
	pairs_free(&start);
}

void part_verify(struct summary *summary, double deadline, FILE *out, bool json)
{
	verify_some(summary, NULL, deadline, out, json);
}

void part_verify_candidate(struct summary *summary, double deadline, FILE *out, bool json)
{
	char *config = xstrdup(summary->candidate);

	verify_some(summary, config, deadline, out, json);
	free(config);
}

void part_costs(struct summary *summary, double deadline, FILE *out, bool json)
{
	(void)summary;
	report_costs(out, costs_measure(DEFAULT_ROUNDS, deadline), json);
}

/* It looks for no warnings: the suite is meant to have workloads that leave the policy idle. */
void part_suite(struct summary *summary, double deadline, FILE *out, bool json)
{
	struct comparison all = { .title = "measuring", .rounds = MAX_ROUNDS };
	struct pairs start = config_defaults();

	comparison_add_suite(&all);
	/* Short samples in many rounds tell more than long ones in few. */
	all.seconds = fmax(0.001, deadline - now());	/* 0 would mean no limit */
	all.milliseconds = lround(fmin(200, fmax(20, all.seconds / 4)));
	comparison_prepare(&all, (char *[]) { "stock", summary->policy }, 2, &start);
	pairs_free(&start);
	comparison_run(&all);

	summary->gain = gain_of(&all);
	if (!json)
		return report_suite(out, &all);
	json_begin(out);
	report_json(&all);
	json_end();
}

void part_tune(struct summary *summary, double deadline, FILE *out, bool json)
{
	struct tuning tuning = tune_machine(0, 0, deadline);
	char *advice = pairs_format(&tuning.advice);

	SET_TEXT(summary->tuned, advice);
	report_tuning(out, &tuning, false, json);
	free(advice);
}

// SPDX-License-Identifier: GPL-2.0-only

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cmd/parts.h"
#include "lib/json.h"
#include "lib/util.h"
#include "report/report.h"
#include "sys/module.h"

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

	if (found->best_policy)
		SET_TEXT(summary->policy, found->best_policy);
	summary->first_passed = first->passed && !is_stale_by_rvtlb(first);
	summary->first_has_kernel_bug = first->kernels_own > 0;
	for_each_tally(tally, found) {
		summary->configs++;
		summary->cases += tally->passed;
		summary->skipped += (int)tally->skipped.count;
		summary->stale_code |= tally->by_shared_code;
		summary->stale_data |= tally->by_refault;
		if (is_stale_by_rvtlb(tally))
			SET_TEXT(summary->stale, tally->config.name);
	}
}

void part_verify(struct summary *summary, double deadline, FILE *out, bool json)
{
	struct pairs start = config_defaults();
	char *config = summary->candidate;
	struct verification found = verify_until(&config, *config ? 1 : 0, &start, deadline);

	summarise_verification(summary, &found);
	report_verification(out, &found, json);
	pairs_free(&start);
}

void part_costs(struct summary *summary, double deadline, FILE *out, bool json)
{
	(void)summary;
	report_costs(out, costs_measure(DEFAULT_ROUNDS, deadline), json);
}

static void list_result(char *list, size_t size, const struct result *result)
{
	size_t used = strlen(list);

	snprintf(list + used, size - used, "%s%s %.2f", used ? ", " : "", result->workload->name,
		 result->speedup.value);
}

static void summarise_suite(struct summary *summary, const struct comparison *all)
{
	for (const struct result *result = all->results + 1;
	     result < all->results + all->nr_results; result += 2) {
		double before = result_harts_interrupted(result - 1);

		summary->workloads++;
		summary->faster += result->verdict == FASTER;
		summary->slower += result->verdict == SLOWER;
		summary->quieter += before >= 1 && result_harts_interrupted(result) <= before / 2;
		if (result->verdict == FASTER)
			list_result(summary->gains, sizeof(summary->gains), result);
		if (result->verdict == SLOWER)
			list_result(summary->losses, sizeof(summary->losses), result);
	}
}

/* It looks for no warnings: the suite is meant to have workloads that leave the policy idle. */
void part_suite(struct summary *summary, double deadline, FILE *out, bool json)
{
	struct comparison all = { .title = "measuring" };
	struct pairs start = config_defaults();

	comparison_add_suite(&all);
	/* Short samples in many rounds tell more than long ones in few. */
	all.seconds = fmax(0.001, deadline - now());	/* 0 would mean no limit */
	all.milliseconds = lround(fmin(200, fmax(20, all.seconds / 2)));
	comparison_prepare(&all, (char *[]) { "stock", summary->policy }, 2, &start);
	pairs_free(&start);
	comparison_run(&all);

	summarise_suite(summary, &all);
	if (!json)
		return report_table(out, &all);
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

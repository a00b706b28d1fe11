// SPDX-License-Identifier: GPL-2.0-only
/* tune: measure this machine, and recommend each knob that beats its default beyond noise. */

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <rvtlb/interface.h>
#include <rvtlb/policy.h>

#include "cmd/commands.h"
#include "cmd/compare.h"
#include "lib/json.h"
#include "lib/util.h"
#include "machine/platform.h"
#include "report/recommendation.h"
#include "report/words.h"
#include "sys/journal.h"
#include "sys/module.h"
#include "sys/settings.h"
#include "tune/survey.h"

#define TUNE_ROUNDS		12
#define TUNE_MILLISECONDS	30
#define USUAL_WORKING_SET	128

struct trial {
	char *from, *to, *workload;	/* the default, the candidate, and the work */
	struct estimate speedup;
	char *reason;			/* why it was not made */
};

struct tuning {
	struct survey survey;
	double reach;
	long working_set;
	struct crossover crossover;
	struct trial trials[MAX_TRIALS];
	int nr_trials;
	struct pairs advice;
};

/* Why the module refuses @config, or NULL. */
static char *refusal(const struct survey *survey, const char *config)
{
	struct pairs wanted = { };
	char *reason;
	int err;

	pairs_merge(&wanted, &survey->base);
	pairs_parse(&wanted, config, "policy");
	err = module_try(&wanted);
	pairs_free(&wanted);
	if (!err)
		return NULL;

	/* The module starts with the setting, which the caller prints anyway. */
	reason = module_fact("last_error");
	if (starts_with(reason, config) && reason[strlen(config)] == ':')
		memset(reason, ' ', strlen(config) + 1);
	return trim(reason);
}

static void try_knob(struct tuning *tuning, const char *knob, const char *value, const char *work)
{
	struct trial *trial = &tuning->trials[tuning->nr_trials++];
	struct workload workload = workload_parse(work);

	*trial = (struct trial) {
		.from = xasprintf("%s=%s", knob, pairs_get(&tuning->survey.base, knob)),
		.to = xasprintf("%s=%s", knob, value),
		.workload = workload.name,
		.speedup = { NAN, NAN, NAN },
	};
	trial->reason = refusal(&tuning->survey, trial->to) ?: workload_unsupported(&workload);
	if (trial->reason)
		return;

	trial->speedup = survey_compare(&tuning->survey, trial->from, trial->to, &workload);
	if (judge(trial->speedup, 0) == FASTER)
		pairs_set(&tuning->advice, knob, value);
}

/*
 * The fit only proposes. The proof is an A/B at a size that the two thresholds
 * treat differently.
 */
static void try_threshold(struct tuning *tuning)
{
	long usual = strtol(pairs_get(&tuning->survey.base, "threshold"), NULL, 10), best;
	struct crossover *crossover = &tuning->crossover;
	char *value, *work;

	*crossover = survey_crossover(&tuning->survey, tuning->working_set);
	best = MIN((long)crossover->pages, (long)RVTLB_MAX_THRESHOLD);
	if (crossover->pages <= 0 || best == usual)
		return;

	value = xasprintf("%ld", best);
	work = xasprintf("mprotect:pages=%ld,siblings=none,working_set=%ld",
			 best > usual ? usual + 1 : usual, tuning->working_set);
	try_knob(tuning, "threshold", value, work);
	free(value);
	free(work);
}

static void measure(struct tuning *tuning)
{
	char *transport = module_fact("auto_transport");
	char *by_address = refusal(&tuning->survey, "threshold=1");

	tuning->reach = survey_reach(&tuning->survey);
	tuning->working_set = tuning->reach > 0 ? (long)tuning->reach / 2 : USUAL_WORKING_SET;
	if (!by_address)
		try_threshold(tuning);

	/* Where there is Svinval, "auto" uses it. */
	free(by_address);
	by_address = refusal(&tuning->survey, "fence=sinval");
	try_knob(tuning, "fence", by_address ? "sinval" : "sfence",
		 "mprotect:pages=32,siblings=none");
	try_knob(tuning, "transport", strcmp(transport, "sbi") != 0 ? "sbi" : "ipi",
		 "mprotect:threads=2,siblings=busy");
	try_knob(tuning, "fault_threshold", "same", "fault");
	free(by_address);
	free(transport);
}

/* The defaults, under the policy that flushes and does least else. */
static void choose_base(struct survey *survey)
{
	static const struct rvtlb_policy policies[] = { RVTLB_BUILTIN_POLICIES };

	survey->base = config_defaults();
	pairs_set(&survey->base, "policy", policies[RVTLB_EAGER].name);
	module_apply(&survey->base);
}

static void print_cost(const char *what, struct estimate cost)
{
	if (cost.low > 0)
		printf("  %-30s %.0f ns (%.0f to %.0f)\n", what, cost.value, cost.low, cost.high);
	else
		printf("  %-30s none that stands out from the noise\n", what);
}

static void print_evidence(const struct tuning *tuning)
{
	puts("\nMeasured, with 95% intervals:");
	if (tuning->reach > 0)
		printf("  %-30s about %.0f pages\n", "TLB reach", tuning->reach);
	else
		printf("  %-30s no size from 8 to 8192 pages stands out\n", "TLB reach");
	print_cost("a fence by address", tuning->crossover.per_page);
	print_cost("a full flush and its refill", tuning->crossover.whole);
	if (tuning->crossover.pages > 0)
		printf("  %-30s %.0f pages, with a working set of %ld\n", "they cost the same at",
		       tuning->crossover.pages, tuning->working_set);
	else
		printf("  %-30s none found\n", "a crossover");

	for (const struct trial *trial = tuning->trials; trial < tuning->trials + tuning->nr_trials;
	     trial++) {
		if (trial->reason) {
			printf("  %-30s not tried: %s\n", trial->to, trial->reason);
			continue;
		}
		printf("  %-30s ", trial->to);
		print_ratio(trial->speedup);
		printf(" against %s: %s\n  %-30s on %s\n", trial->from,
		       verdict_words[judge(trial->speedup, 0)], "", trial->workload);
	}
}

/* NULL if nothing that was measured speaks for any. */
static const char *kernel_threshold(const struct tuning *tuning)
{
	if (tuning->crossover.pages <= 0)
		return NULL;
	return pairs_get(&tuning->advice, "threshold") ?: pairs_get(&tuning->survey.base,
								    "threshold");
}

static void print_tuning(const struct tuning *tuning, const char *advice, bool applied)
{
	for_each_pair(fact, platform())
		printf("%-9s %s\n", fact->name, fact->value);
	print_evidence(tuning);

	if (*advice) {
		printf("\nRecommended%s: %s\n", applied ? ", and now set" : "", advice);
		print_modprobe_line(advice);
	} else {
		puts("\nNothing beats the defaults beyond noise.");
	}
	if (tuning->reach > 0)
		printf("For threshold=balance:\n  tlb_entries=%.0f\n", tuning->reach);
	if (kernel_threshold(tuning))
		printf("For a kernel patch, on %s:\n  tlb_flush_all_threshold = %s\n",
		       pairs_get(platform(), "core"), kernel_threshold(tuning));
	else
		puts("With no crossover, no threshold is recommended.");
	if (platform_is_emulated())
		puts("\nWarning: an emulator's answer does not carry over to a board.");
}

static void json_tuning(const struct tuning *tuning, bool applied)
{
	json_begin();
	platform_json();
	json_number("tlb_reach", tuning->reach > 0 ? round(tuning->reach) : NAN);
	json_estimate("fence_ns", tuning->crossover.per_page);
	json_estimate("whole_ns", tuning->crossover.whole);
	json_number("crossover", tuning->crossover.pages > 0 ? tuning->crossover.pages : NAN);
	json_array("trials");
	for (int i = 0; i < tuning->nr_trials; i++) {
		const struct trial *trial = &tuning->trials[i];

		json_object(NULL);
		json_string("config", trial->to);
		json_string("against", trial->from);
		json_string("workload", trial->workload);
		json_estimate("speedup", trial->speedup);
		json_string("not_tried", trial->reason);
		json_close();
	}
	json_close();
	json_pairs("recommended", &tuning->advice);
	json_number("tlb_flush_all_threshold", strtod(kernel_threshold(tuning) ?: "nan", NULL));
	json_bool("applied", applied);
	json_end();
}

void cmd_tune(const struct options *options)
{
	static struct tuning tuning = {
		.crossover = { { NAN, NAN, NAN }, { NAN, NAN, NAN }, 0 },
	};
	struct pairs start;
	char *advice;

	if (options->rounds == 1)
		die_usage("tune needs --rounds of 2 or more to tell anything from noise");
	if (options->names_work)
		return tune_for_work(options);

	lock_machine();
	start = module_settings();
	if (!options->summary)
		notice("tune switches the whole machine's flush policy while it runs");
	module_restore_at_exit();

	tuning.survey.rounds = options->rounds ?: TUNE_ROUNDS;
	tuning.survey.milliseconds = options->milliseconds ?: TUNE_MILLISECONDS;
	tuning.survey.deadline = options->deadline;
	choose_base(&tuning.survey);
	measure(&tuning);

	if (options->apply) {
		module_apply(&start);
		config_leave_observe(&start, &tuning.advice);
		pairs_merge(&start, &tuning.advice);
		module_apply(&start);
		module_restore_at_exit();
	}

	advice = pairs_format(&tuning.advice);
	if (options->summary)
		snprintf(options->summary->tuned, sizeof(options->summary->tuned), "%s", advice);
	if (options->json)
		json_tuning(&tuning, options->apply);
	else
		print_tuning(&tuning, advice, options->apply);
	free(advice);
	pairs_free(&start);
}

// SPDX-License-Identifier: GPL-2.0-only

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <rvtlb/policy.h>

#include "lib/util.h"
#include "measure/config.h"
#include "sys/module.h"
#include "sys/settings.h"
#include "tune/tuning.h"

#define TUNE_ROUNDS		12
#define TUNE_MILLISECONDS	30
#define USUAL_WORKING_SET	128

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
	struct knob_trial *trial = &tuning->trials[tuning->nr_trials++];
	struct workload workload = workload_parse(work);

	*trial = (struct knob_trial) {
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

struct tuning tune_machine(int rounds, long milliseconds, double deadline)
{
	struct tuning tuning = {
		.survey = { .rounds = rounds ?: TUNE_ROUNDS, .deadline = deadline,
			    .milliseconds = milliseconds ?: TUNE_MILLISECONDS },
		.crossover = { { NAN, NAN, NAN }, { NAN, NAN, NAN }, 0 },
	};

	module_restore_at_exit();
	choose_base(&tuning.survey);
	measure(&tuning);
	return tuning;
}

// SPDX-License-Identifier: GPL-2.0-only
/* tune: find the best settings for some work, or for this machine. */

#include <rvtlb/unsupported.h>

#include "cmd/compare.h"
#include "lib/util.h"
#include "report/report.h"
#include "report/words.h"
#include "sys/journal.h"
#include "sys/module.h"
#include "sys/settings.h"

#define WARNING	"tune switches the whole machine's flush policy while it runs"

static void tune_for_work(const struct options *options)
{
	static struct comparison work;
	struct advice advice;

	work = plan_work(options);
	lock_machine();
	module_restore_at_exit();
	if (module_only_observes())
		die(RVTLB_ONLY_OBSERVES);
	notice(WARNING);

	advice_find(&advice, &work);
	if (options->apply && advice.recommended) {
		module_apply(&advice.settings);
		module_restore_at_exit();
	}
	print_comparison(&advice.last, &advice, options);
	advice_free(&advice);
}

static void tune_for_machine(const struct options *options)
{
	static struct tuning tuning;
	struct pairs start;

	lock_machine();
	start = module_settings();
	notice(WARNING);

	tuning = tune_machine(options->rounds, options->milliseconds, 0);
	if (options->apply) {
		module_apply(&start);
		config_leave_observe(&start, &tuning.advice);
		pairs_merge(&start, &tuning.advice);
		module_apply(&start);
		module_restore_at_exit();
	}
	if (!options->json)
		print_platform(stdout);
	report_tuning(stdout, &tuning, options->apply, options->json);
	pairs_free(&start);
}

void cmd_tune(const struct options *options)
{
	if (options->rounds == 1)
		die_usage("tune needs --rounds of 2 or more to tell anything from noise");
	(options->names_work ? tune_for_work : tune_for_machine)(options);
}

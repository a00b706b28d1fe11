// SPDX-License-Identifier: GPL-2.0-only
/* ab and run, and what sweep and tune share with them. */

#include <math.h>
#include <stdlib.h>
#include <rvtlb/unsupported.h>

#include "cmd/compare.h"
#include "lib/json.h"
#include "lib/replace.h"
#include "lib/util.h"
#include "measure/command.h"
#include "measure/warnings.h"
#include "report/recommendation.h"
#include "report/report.h"
#include "sys/journal.h"
#include "sys/module.h"
#include "sys/settings.h"

static void check_usage(const struct options *options)
{
	int kinds = (options->nr_workloads || options->suite) + !!options->command +
		    !!options->counter;

	if (!kinds)
		die_usage("there is no work to do: add %s",
			  "--workload NAME, --suite, --counter SCRIPT or -- COMMAND");
	if (kinds > 1)
		die_usage("give either %s or %s, not both",
			  options->counter ? "--counter" : "workloads",
			  options->command ? "a command" : "workloads");
	if (options->command && options->milliseconds)
		die_usage("--time is not for a command, which takes as long as it takes");
	if (options->nr_figures && !options->command && !options->counter)
		die_usage("%s reads a command's output: add -- COMMAND", options->figures->option);
	if (options->json + options->benchstat + options->markdown > 1)
		die_usage("--json, --benchstat and --markdown share standard output: choose one");
	if (options->svg)
		check_replaceable("--svg", options->svg);
}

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

static struct comparison plan_work(const struct options *options)
{
	struct comparison all = {
		.title = "measuring", .rounds = options->rounds, .margin = options->margin,
		.milliseconds = options->milliseconds, .scripts = options->scripts,
	};

	check_usage(options);
	if (options->command)
		all.workloads = command_workloads(options->command, options->figures,
						  options->nr_figures);
	if (options->counter)
		all.workloads = counter_workloads(options->counter, options->figures,
						  options->nr_figures, options->lower_is_better);
	if (all.workloads)
		all.nr_workloads = options->nr_figures ?: 1;

	for (const struct workload_type *type = workload_types; options->suite && type->name;
	     type++)
		add_workload(&all, workload_parse(type->name), true);
	for (int i = 0; i < options->nr_workloads; i++)
		add_workload(&all, options->workloads[i], false);
	return all;
}

/* With the @advice that it is the proof of, unless that is NULL. */
static void report(const struct comparison *all, const struct advice *advice,
		   const struct options *options)
{
	bool applied = options->apply && advice && advice->recommended;

	if (options->json) {
		json_begin();
		report_json(all);
		if (advice)
			recommendation_json(advice, applied);
		json_end();
	} else if (options->benchstat) {
		report_benchstat(all);
	} else {
		(options->markdown ? report_markdown : report_table)(all);
		if (advice)
			recommendation_print(advice, applied, options->markdown);
	}
	fflush(stdout);
	if (options->svg)
		report_svg(all, options->svg);
}

static void run_and_report(struct comparison *all, const struct options *options)
{
	comparison_run(all);
	/* A report's suite is meant to have workloads in which the policy has nothing to do. */
	if (options->summary)
		summarise_suite(options->summary, all);
	else
		warnings_find(all);
	report(all, NULL, options);
	comparison_free(all);
	free(all->configs);
}

void compare(const struct options *options, char **texts, int count, const char *swept_knob)
{
	static struct comparison all;
	struct pairs start;

	all = plan_work(options);
	lock_machine();
	start = options->summary ? config_defaults() : config_start(texts, count);
	module_restore_at_exit();
	if (options->deadline) {
		/* Short samples in many rounds tell more than long ones in few. */
		all.seconds = options->deadline - now();
		all.milliseconds = lround(fmin(200, fmax(20, all.seconds / 2)));
	}

	all.swept_knob = swept_knob;
	all.nr_configs = count;
	all.configs = xcalloc(count, sizeof(*all.configs));
	for (int i = 0; i < count; i++)
		all.configs[i] = config_prepare(texts[i], &start);
	pairs_free(&start);
	run_and_report(&all, options);
}

void cmd_ab(const struct options *options)
{
	compare(options, options->words, options->nr_words, NULL);
}

void cmd_run(const struct options *options)
{
	static struct comparison all;

	all = plan_work(options);
	lock_machine();
	all.nr_configs = 1;
	all.configs = xcalloc(1, sizeof(*all.configs));
	*all.configs = config_as_found();
	run_and_report(&all, options);
}

void tune_for_work(const struct options *options)
{
	static struct comparison work;
	struct advice advice;

	work = plan_work(options);
	lock_machine();
	module_restore_at_exit();
	if (module_only_observes())
		die(RVTLB_ONLY_OBSERVES);
	notice("tune switches the whole machine's flush policy while it runs");

	advice_find(&advice, &work);
	if (options->apply && advice.recommended) {
		module_apply(&advice.settings);
		module_restore_at_exit();
	}
	report(&advice.last, &advice, options);
	advice_free(&advice);
}

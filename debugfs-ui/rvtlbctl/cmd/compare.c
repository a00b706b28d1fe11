// SPDX-License-Identifier: GPL-2.0-only
/* ab, sweep and run, and what tune shares with them. */

#include <stdlib.h>
#include <string.h>
#include <rvtlb/interface.h>

#include "cmd/compare.h"
#include "lib/json.h"
#include "lib/replace.h"
#include "lib/util.h"
#include "measure/command.h"
#include "measure/warnings.h"
#include "report/report.h"
#include "sys/journal.h"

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

struct comparison plan_work(const struct options *options)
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

	if (options->suite)
		comparison_add_suite(&all);
	for (int i = 0; i < options->nr_workloads; i++)
		comparison_add_workload(&all, options->workloads[i]);
	return all;
}

void print_comparison(const struct comparison *all, const struct advice *advice,
		      const struct options *options)
{
	bool applied = options->apply && advice && advice->recommended;

	if (options->json) {
		json_begin(stdout);
		report_json(all);
		if (advice)
			recommendation_json(advice, applied);
		json_end();
	} else if (options->benchstat) {
		report_benchstat(stdout, all);
	} else {
		(options->markdown ? report_markdown : report_table)(stdout, all);
		if (advice)
			recommendation_print(stdout, advice, applied, options->markdown);
	}
	fflush(stdout);
	if (options->svg)
		report_svg(all, options->svg);
}

static const struct options *given;

static void print_so_far(struct comparison *all, int planned_rounds)
{
	warnings_add(all, xasprintf("the run was interrupted after %d of %d rounds", all->rounds,
				    planned_rounds));
	warnings_find(all);
	print_comparison(all, NULL, given);
}

static void run_and_print(struct comparison *all, const struct options *options)
{
	given = options;
	all->interrupted = print_so_far;
	comparison_run(all);
	warnings_find(all);
	print_comparison(all, NULL, options);
	comparison_free(all);
	free(all->configs);
}

/* Under each CONFIG of @texts. @swept_knob is the one that they differ in, for a plot; or NULL. */
static void compare(const struct options *options, char **texts, int count, const char *swept_knob)
{
	static struct comparison all;
	struct pairs start;

	all = plan_work(options);
	lock_machine();
	start = config_start(texts, count);
	all.swept_knob = swept_knob;
	comparison_prepare(&all, texts, count, &start);
	pairs_free(&start);
	run_and_print(&all, options);
}

void cmd_ab(const struct options *options)
{
	compare(options, options->words, options->nr_words, NULL);
}

/* The values may be parted by commas too. */
void cmd_sweep(const struct options *options)
{
	const char *knob = trim(options->words[0]);
	struct pairs parsed = { };
	char **texts = NULL;
	int count = 0;

	for (int i = 1; i < options->nr_words; i++) {
		char *rest = options->words[i], *value;

		while ((value = strtok_r(NULL, RVTLB_SEPARATORS, &rest))) {
			texts = xgrow(texts, count + 1, sizeof(*texts));
			texts[count++] = xasprintf("%s=%s", knob, value);
		}
	}
	if (count < 2 || strpbrk(knob, RVTLB_SEPARATORS "="))
		die_usage("usage: rvtlbctl sweep KNOB VALUE VALUE... WORK");

	/* For the knob's name as the module spells it. */
	pairs_parse(&parsed, texts[0], NULL);
	compare(options, texts, count, parsed.at->name);

	pairs_free(&parsed);
	while (count--)
		free(texts[count]);
	free(texts);
}

void cmd_run(const struct options *options)
{
	static struct comparison all;

	all = plan_work(options);
	lock_machine();
	all.nr_configs = 1;
	all.configs = xcalloc(1, sizeof(*all.configs));
	*all.configs = config_as_found();
	run_and_print(&all, options);
}

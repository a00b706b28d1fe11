// SPDX-License-Identifier: GPL-2.0-only

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/compare.h"
#include "lib/util.h"
#include "measure/command.h"
#include "measure/warnings.h"
#include "report/report.h"
#include "sys/module.h"
#include "sys/undo.h"

/* Better now than after the run. */
static void check_writable(const char *path)
{
	char *copy = xstrdup(path);
	struct stat status;
	bool exists = !stat(path, &status);

	if (exists && S_ISDIR(status.st_mode))
		die("--svg %s: %s", path, strerror(EISDIR));
	if (!*path || access(exists ? path : dirname(copy), W_OK))
		die("--svg %s: %s", path, strerror(errno));
	free(copy);
}

static void check_usage(const struct options *options)
{
	if (!options->nr_workloads && !options->suite && !options->command)
		die_usage("there is no work to do: add --workload NAME, --suite or -- COMMAND");
	if (options->command && (options->nr_workloads || options->suite))
		die_usage("give either workloads or a command, not both");
	if (options->command && options->milliseconds)
		die_usage("--time is for workloads: a command takes as long as it takes");
	if (options->metric && !options->command)
		die_usage("--metric reads a command's output: add -- COMMAND");
	if (options->json && options->benchstat)
		die_usage("--json and --benchstat both want standard output: choose one");
	if (options->svg)
		check_writable(options->svg);
}

static void add_workload(struct comparison *all, struct workload workload, bool optional)
{
	char *obstacle = workload_obstacle(&workload);
	struct workload *list;

	if (obstacle && !optional)
		die("%s", obstacle);
	if (obstacle) {
		notice("skipped: %s", obstacle);
		free(obstacle);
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
		.milliseconds = options->milliseconds, .prepare = options->prepare,
	};

	check_usage(options);
	if (options->command)
		add_workload(&all, command_workload(options->command, options->metric,
						    options->lower_is_better), false);
	for (const struct workload_type *type = workload_types; options->suite && type->name;
	     type++)
		add_workload(&all, workload_parse(type->name), true);
	for (int i = 0; i < options->nr_workloads; i++)
		add_workload(&all, options->workloads[i], false);
	return all;
}

static void run_and_report(struct comparison *all, const struct options *options)
{
	comparison_run(all);
	warnings_find(all);

	if (options->json)
		report_json(all);
	else if (options->benchstat)
		report_benchstat(all);
	else
		report_table(all);
	if (options->svg)
		report_svg(all, options->svg);

	comparison_free(all);
	for (int i = 0; i < all->nr_configs; i++)
		config_free(&all->configs[i]);
	free(all->configs);
}

void compare(const struct options *options, char **texts, int count, const char *swept_knob)
{
	static struct comparison all;
	struct pairs start;

	all = plan_work(options);
	lock_machine();
	start = module_settings();
	module_restore_at_exit();

	all.swept_knob = swept_knob;
	all.nr_configs = count;
	all.configs = xcalloc(count, sizeof(*all.configs));
	for (int i = 0; i < count; i++)
		all.configs[i] = config_prepare(texts[i], &start);
	pairs_free(&start);
	run_and_report(&all, options);
}

void measure_as_found(const struct options *options)
{
	static struct comparison all;

	all = plan_work(options);
	lock_machine();
	all.nr_configs = 1;
	all.configs = xcalloc(1, sizeof(*all.configs));
	*all.configs = config_as_found();
	run_and_report(&all, options);
}

// SPDX-License-Identifier: GPL-2.0-only
/* A comparison as plain text, narrow enough for a commit message. */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lib/util.h"
#include "machine/platform.h"
#include "measure/command.h"
#include "report/report.h"
#include "report/words.h"

static void print_setup(const struct comparison *all)
{
	for_each_pair(fact, platform())
		print_folded(fact->name, 10, xstrdup(fact->value));
	print_folded("settings", 10, all->configs->settings.count ?
		     comparison_settings(all, all->configs, false) : xstrdup("the kernel's own"));

	for (int i = 0; all->nr_configs > 1 && i < all->nr_configs; i++) {
		char *own = comparison_settings(all, &all->configs[i], true);

		print_folded(i ? "" : "configs", 10, xasprintf("%s: %s", all->configs[i].name,
							       *own ? own : "no difference"));
		free(own);
	}
	if (platform_is_emulated())
		puts(EMULATOR_NOTE);
}

/* Takes @text. */
static void print_cell(int width, char *text)
{
	printf(" %*s", width, text);
	free(text);
}

static void print_row(const struct comparison *all, const struct result *result, int width)
{
	printf("%-*s", width, result->config->name);
	print_cell(9, format_figure(geometric_mean(result->samples, all->rounds)));
	if (all->nr_configs > 1) {
		print_cell(7, format_speedup(result));
		print_cell(11, format_interval(result));
		printf(" %-12s", verdict_words[result->verdict]);
	}
	print_cell(11, format_figure(result_remote_calls(result)));
	print_cell(11, format_figure(result_harts_interrupted(result)));
	putchar('\n');
}

static void print_workload(const struct comparison *all, const struct result *first, int width)
{
	const struct workload *workload = first->workload;
	char *unit = workload_unit(workload);

	putchar('\n');
	print_folded("", 0, workload_heading(all, workload));
	printf("%-*s %9s", width, "config", *unit ? unit : "value");
	if (all->nr_configs > 1)
		printf(" %7s %11s %-12s", "speedup", "95% CI", "verdict");
	print_cell(11, xasprintf("calls/%s", workload_per(workload)));
	print_cell(11, xasprintf("harts/%s", workload_per(workload)));
	putchar('\n');
	free(unit);

	for (int i = 0; i < all->nr_configs; i++)
		print_row(all, &first[i], width);
	for (int i = 1; i < all->nr_configs; i++)
		print_folded("", 0, result_conclusion(all, &first[i]));
}

void report_table(const struct comparison *all)
{
	int width = strlen("config");

	for (int i = 0; i < all->nr_configs; i++)
		width = MAX(width, (int)strlen(all->configs[i].name));

	print_setup(all);
	for (int i = 0; i < all->nr_results; i += all->nr_configs)
		print_workload(all, &all->results[i], width);

	puts("\n" CALLS_LEGEND);
	for (int i = 0; i < all->nr_warnings; i++)
		print_folded("Warning:", 9, xstrdup(all->warnings[i]));
}

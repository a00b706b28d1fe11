// SPDX-License-Identifier: GPL-2.0-only
/* A comparison as plain text, narrow enough for a commit message. */

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lib/util.h"
#include "machine/platform.h"
#include "measure/command.h"
#include "report/report.h"
#include "report/words.h"

static void print_setup(FILE *out, const struct comparison *all)
{
	for_each_pair(fact, platform())
		print_folded(out, fact->name, 10, xstrdup(fact->value));
	print_folded(out, "settings", 10, all->configs->settings.count ?
		     comparison_settings(all, all->configs, false) : xstrdup("the kernel's own"));

	for (int i = 0; all->nr_configs > 1 && i < all->nr_configs; i++) {
		char *own = comparison_settings(all, &all->configs[i], true);

		print_folded(out, i ? "" : "configs", 10,
			     xasprintf("%s: %s", all->configs[i].name,
				       *own ? own : "no difference"));
		free(own);
	}
	if (platform_is_emulated())
		fputs(EMULATOR_NOTE "\n", out);
}

/* Takes @text. */
static void print_cell(FILE *out, int width, char *text)
{
	fprintf(out, " %*s", width, text);
	free(text);
}

static void print_row(FILE *out, const struct comparison *all, const struct result *result,
		      int width)
{
	fprintf(out, "%-*s", width, result->config->name);
	print_cell(out, 9, format_figure(geometric_mean(result->samples, all->rounds)));
	if (all->nr_configs > 1) {
		print_cell(out, 7, format_speedup(result));
		print_cell(out, 11, format_interval(result));
		fprintf(out, " %-12s", verdict_words[result->verdict]);
	}
	print_cell(out, 11, format_figure(result_remote_calls(result)));
	print_cell(out, 11, format_figure(result_harts_interrupted(result)));
	fputc('\n', out);
}

static void print_workload(FILE *out, const struct comparison *all, const struct result *first,
			   int width)
{
	const struct workload *workload = first->workload;
	char *unit = workload_unit(workload);

	fputc('\n', out);
	print_folded(out, "", 0, workload_heading(all, workload));
	fprintf(out, "%-*s %9s", width, "config", *unit ? unit : "value");
	if (all->nr_configs > 1)
		fprintf(out, " %7s %11s %-12s", "speedup", "95% CI", "verdict");
	print_cell(out, 11, xasprintf("calls/%s", workload_per(workload)));
	print_cell(out, 11, xasprintf("harts/%s", workload_per(workload)));
	fputc('\n', out);
	free(unit);

	for (int i = 0; i < all->nr_configs; i++)
		print_row(out, all, &first[i], width);
	for (int i = 1; i < all->nr_configs; i++)
		print_folded(out, "", 0, result_conclusion(all, &first[i]));
}

void report_table(FILE *out, const struct comparison *all)
{
	int width = strlen("config");

	for (int i = 0; i < all->nr_configs; i++)
		width = MAX(width, (int)strlen(all->configs[i].name));

	print_setup(out, all);
	for (int i = 0; i < all->nr_results; i += all->nr_configs)
		print_workload(out, all, &all->results[i], width);

	fputs("\n" CALLS_LEGEND "\n", out);
	if (comparison_blindness(all))
		print_folded(out, "unavailable:", 13, xstrdup(comparison_blindness(all)));
	for (int i = 0; i < all->nr_warnings; i++)
		print_folded(out, "Warning:", 9, xstrdup(all->warnings[i]));
}

static void print_change(FILE *out, const struct result *after,
			 double (*count)(const struct result *result))
{
	for (const struct result *each = after - 1; each <= after; each++)
		print_cell(out, 7, isnan(count(each)) ? xstrdup("-") :
				   xasprintf("%.*f", count(each) < 100 ? 2 : 0, count(each)));
}

void report_suite(FILE *out, const struct comparison *all)
{
	const char *first = all->configs[0].name, *second = all->configs[1].name;

	print_folded(out, "settings", 10, comparison_settings(all, all->configs, false));
	fprintf(out, "\n%-13s %15s %15s\n", "", "calls/op", "harts/op");
	fprintf(out, "%-13s %7s %7s %7s %7s %7s %11s %s\n", "workload", first, second, first,
		second, "speedup", "95% CI", "verdict");
	for (const struct result *result = all->results + 1;
	     result < all->results + all->nr_results; result += 2) {
		fprintf(out, "%-13s", result->workload->name);
		print_change(out, result, result_remote_calls);
		print_change(out, result, result_harts_interrupted);
		print_cell(out, 7, format_speedup(result));
		print_cell(out, 11, format_interval(result));
		fprintf(out, " %s\n", result->verdict == INCONCLUSIVE ? "?" :
						       verdict_words[result->verdict]);
	}
	fprintf(out, "\n" CALLS_LEGEND "\n?: %d rounds cannot tell which is faster.\n",
		all->rounds);
	if (comparison_blindness(all))
		print_folded(out, "-:", 3, xstrdup(comparison_blindness(all)));
}

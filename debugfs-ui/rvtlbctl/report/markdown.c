// SPDX-License-Identifier: GPL-2.0-only
/* A comparison for a pull request. */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "machine/platform.h"
#include "measure/command.h"
#include "report/report.h"
#include "report/words.h"

/* An underscore inside a word is no mark-up. */
void print_markdown(FILE *out, const char *before, char *text, const char *after)
{
	char *line = one_line(text);

	fputs(before, out);
	for (const char *at = line; *at; at += utf8_length(at) ?: 1) {
		bool in_word = *at == '_' && at > line && isalnum((unsigned char)at[-1]) &&
			       isalnum((unsigned char)at[1]);

		if (strchr("\\`*_[]<>|&~$#@", *at) && !in_word)
			fputc('\\', out);
		if (utf8_length(at))
			fwrite(at, 1, utf8_length(at), out);
		else
			fputs("&#xfffd;", out);
	}
	fputs(after, out);
	free(line);
	free(text);
}

static void print_cell(FILE *out, char *text)
{
	print_markdown(out, " ", text, " |");
}

static void print_row(FILE *out, const struct comparison *all, const struct result *result)
{
	fputc('|', out);
	print_cell(out, xstrdup(result->config->name));
	print_cell(out, format_figure(geometric_mean(result->samples, all->rounds)));
	if (all->nr_configs > 1) {
		print_cell(out, format_speedup(result));
		print_cell(out, format_interval(result));
		print_cell(out, xstrdup(verdict_words[result->verdict]));
	}
	print_cell(out, format_figure(result_remote_calls(result)));
	print_cell(out, format_figure(result_harts_interrupted(result)));
	fputc('\n', out);
}

static void print_workload(FILE *out, const struct comparison *all, const struct result *first)
{
	const struct workload *workload = first->workload;
	char *unit = workload_unit(workload);
	bool compares = all->nr_configs > 1;

	print_markdown(out, "#### ", workload_heading(all, workload), "\n\n| config |");
	print_cell(out, xstrdup(*unit ? unit : "value"));
	fprintf(out, "%s calls/%s | harts/%s |\n", compares ? " speedup | 95% CI | verdict |" : "",
		workload_per(workload), workload_per(workload));
	fprintf(out, "|---|--:|%s--:|--:|\n", compares ? "--:|--:|---|" : "");
	free(unit);

	for (int i = 0; i < all->nr_configs; i++)
		print_row(out, all, &first[i]);
	fputc('\n', out);
	for (int i = 1; i < all->nr_configs; i++)
		print_markdown(out, "", result_conclusion(all, &first[i]), "\n\n");
}

void report_markdown(FILE *out, const struct comparison *all)
{
	for (int i = 0; i < all->nr_results; i += all->nr_configs)
		print_workload(out, all, &all->results[i]);
	for (int i = 0; i < all->nr_warnings; i++)
		print_markdown(out, "**Warning:** ", xstrdup(all->warnings[i]), "\n\n");

	for_each_pair(fact, platform())
		print_markdown(out, "- ", xasprintf("%s: %s", fact->name, fact->value), "\n");
	if (all->configs->settings.count)
		print_markdown(out, "- settings: ", comparison_settings(all, all->configs, false),
			       "\n");
	for (int i = 0; all->nr_configs > 1 && i < all->nr_configs; i++) {
		print_markdown(out, "- config ", xstrdup(all->configs[i].name), ": ");
		print_markdown(out, "", comparison_settings(all, &all->configs[i], true), "\n");
	}
	fputs("- " CALLS_LEGEND "\n", out);
	if (comparison_blindness(all))
		print_markdown(out, "- unavailable: ", xstrdup(comparison_blindness(all)), "\n");
	if (platform_is_emulated())
		fputs("- " EMULATOR_NOTE "\n", out);
}

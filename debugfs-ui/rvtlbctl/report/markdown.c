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
void print_markdown(const char *before, char *text, const char *after)
{
	char *line = one_line(text);

	fputs(before, stdout);
	for (const char *at = line; *at; at += utf8_length(at) ?: 1) {
		bool in_word = *at == '_' && at > line && isalnum((unsigned char)at[-1]) &&
			       isalnum((unsigned char)at[1]);

		if (strchr("\\`*_[]<>|&~$#@", *at) && !in_word)
			putchar('\\');
		if (utf8_length(at))
			fwrite(at, 1, utf8_length(at), stdout);
		else
			fputs("&#xfffd;", stdout);
	}
	fputs(after, stdout);
	free(line);
	free(text);
}

static void print_cell(char *text)
{
	print_markdown(" ", text, " |");
}

static void print_row(const struct comparison *all, const struct result *result)
{
	putchar('|');
	print_cell(xstrdup(result->config->name));
	print_cell(format_figure(geometric_mean(result->samples, all->rounds)));
	if (all->nr_configs > 1) {
		print_cell(format_speedup(result));
		print_cell(format_interval(result));
		print_cell(xstrdup(verdict_words[result->verdict]));
	}
	print_cell(format_figure(result_remote_calls(result)));
	print_cell(format_figure(result_harts_interrupted(result)));
	putchar('\n');
}

static void print_workload(const struct comparison *all, const struct result *first)
{
	const struct workload *workload = first->workload;
	char *unit = workload_unit(workload);
	bool compares = all->nr_configs > 1;

	print_markdown("#### ", workload_heading(all, workload), "\n\n| config |");
	print_cell(xstrdup(*unit ? unit : "value"));
	printf("%s calls/%s | harts/%s |\n", compares ? " speedup | 95% CI | verdict |" : "",
	       workload_per(workload), workload_per(workload));
	printf("|---|--:|%s--:|--:|\n", compares ? "--:|--:|---|" : "");
	free(unit);

	for (int i = 0; i < all->nr_configs; i++)
		print_row(all, &first[i]);
	putchar('\n');
	for (int i = 1; i < all->nr_configs; i++)
		print_markdown("", result_conclusion(all, &first[i]), "\n\n");
}

void report_markdown(const struct comparison *all)
{
	for (int i = 0; i < all->nr_results; i += all->nr_configs)
		print_workload(all, &all->results[i]);
	for (int i = 0; i < all->nr_warnings; i++)
		print_markdown("**Warning:** ", xstrdup(all->warnings[i]), "\n\n");

	for_each_pair(fact, platform())
		print_markdown("- ", xasprintf("%s: %s", fact->name, fact->value), "\n");
	if (all->configs->settings.count)
		print_markdown("- settings: ", comparison_settings(all, all->configs, false), "\n");
	for (int i = 0; all->nr_configs > 1 && i < all->nr_configs; i++) {
		print_markdown("- config ", xstrdup(all->configs[i].name), ": ");
		print_markdown("", comparison_settings(all, &all->configs[i], true), "\n");
	}
	puts("- " CALLS_LEGEND);
	if (platform_is_emulated())
		puts("- " EMULATOR_NOTE);
}

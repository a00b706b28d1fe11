// SPDX-License-Identifier: GPL-2.0-only
/* A comparison as plain text, narrow enough for a commit message. */

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lib/util.h"
#include "report/report.h"
#include "sys/platform.h"

#define WIDTH	75

/* Takes @text, and folds it at spaces. */
static void print_folded(const char *label, int indent, char *text)
{
	char *rest = text, *word;
	int column = printf("%-*s", indent, label), start = column;

	while ((word = strsep(&rest, " "))) {
		if (column > start && column + 1 + (int)strlen(word) > WIDTH) {
			printf("\n%*s", indent, "");
			column = indent;
			start = indent;
		}
		column += printf("%s%s", column > start ? " " : "", word);
	}
	putchar('\n');
	free(text);
}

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

/* Three significant digits or more, and no exponent. */
static void print_figure(int width, double value)
{
	int decimals = value > 0 && value < 100 ? MIN(4, 2 - (int)floor(log10(value))) : 0;

	if (isnan(value))
		printf(" %*s", width, "unavailable");
	else
		printf(" %*.*f", width, decimals, value);
}

/* As many decimals as it takes to tell the ends of the interval apart. */
static int decimals_for(struct estimate speedup)
{
	return speedup.high > speedup.low && speedup.high - speedup.low < 0.05 ? 3 : 2;
}

static void print_row(const struct comparison *all, const struct result *result, int width)
{
	struct estimate speedup = result->speedup;
	int decimals = decimals_for(speedup);
	char interval[40] = "";

	printf("%-*s", width, result->config->name);
	print_figure(9, geometric_mean(result->samples, all->rounds));
	if (all->nr_configs > 1) {
		if (result->verdict != BASELINE && !isnan(speedup.low))
			snprintf(interval, sizeof(interval), "%.*f-%.*f", decimals, speedup.low,
				 decimals, speedup.high);
		printf(" %7.*f %11s %-12s", decimals, speedup.value, interval,
		       verdict_words[result->verdict]);
	}
	print_figure(11, result_remote_calls(result));
	print_figure(11, result_harts_interrupted(result));
	putchar('\n');
}

static void append_change(char **text, double speedup)
{
	if (speedup >= 2)
		append(text, "%.2f times as fast", speedup);
	else
		append(text, "%.1f%% %s", fabs(speedup - 1) * 100, speedup < 1 ? "slower" :
		       "faster");
}

static char *conclusion(const struct comparison *all, const struct result *result)
{
	const char *name = result->config->name, *baseline = all->configs->name;
	struct estimate speedup = result->speedup;
	char *text = NULL;

	if (isnan(speedup.low))
		return xasprintf("One round cannot tell %s from %s.", name, baseline);

	if (result->verdict == FASTER || result->verdict == SLOWER) {
		append(&text, "%s is ", name);
		append_change(&text, speedup.value);
		append(&text, " %s %s", speedup.value >= 2 ? "as" : "than", baseline);
	} else if (result->verdict == EQUIVALENT) {
		append(&text, "%s is within %g%% of %s", name, all->margin * 100, baseline);
	} else {
		append(&text, "This run cannot tell %s from %s", name, baseline);
	}

	append(&text, ": at worst ");
	append_change(&text, speedup.low);
	append(&text, ", at best ");
	append_change(&text, speedup.high);
	append(&text, ".");
	if (all->margin > 0)
		append(&text, " A loss of over %g%% is %s.", all->margin * 100,
		       speedup.low >= 1 - all->margin ? "ruled out" : "not ruled out");
	return text;
}

static void print_workload(const struct comparison *all, const struct result *first, int width)
{
	const struct workload *workload = first->workload;
	char *name = one_line(workload->name);

	putchar('\n');
	print_folded("", 0, xasprintf("%s (%d round%s; %s is better)", name, all->rounds,
				      all->rounds == 1 ? "" : "s",
				      workload->higher_is_better ? "higher" : "lower"));
	free(name);

	printf("%-*s %9s", width, "config", workload->unit);
	if (all->nr_configs > 1)
		printf(" %7s %11s %-12s", "speedup", "95% CI", "verdict");
	printf(" %11s %11s\n", workload->command ? "calls/run" : "calls/op",
	       workload->command ? "harts/run" : "harts/op");

	for (int i = 0; i < all->nr_configs; i++)
		print_row(all, &first[i], width);
	for (int i = 1; i < all->nr_configs; i++)
		print_folded("", 0, conclusion(all, &first[i]));
}

void report_table(const struct comparison *all)
{
	int width = strlen("config");

	for (int i = 0; i < all->nr_configs; i++)
		width = MAX(width, (int)strlen(all->configs[i].name));

	print_setup(all);
	for (int i = 0; i < all->nr_results; i += all->nr_configs)
		print_workload(all, &all->results[i], width);

	puts("\ncalls: remote flushes and fence.i. harts: those that the flushes interrupted.");
	for (int i = 0; i < all->nr_warnings; i++)
		print_folded("Warning:", 9, xstrdup(all->warnings[i]));
}

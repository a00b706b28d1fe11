// SPDX-License-Identifier: GPL-2.0-only

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lib/json.h"
#include "lib/util.h"
#include "machine/platform.h"
#include "measure/command.h"
#include "report/words.h"

#define WIDTH	75

void print_folded(FILE *out, const char *label, int indent, char *text)
{
	char *rest = text, *word;
	int column = fprintf(out, "%-*s", indent, label), start = column;

	while ((word = strsep(&rest, " "))) {
		if (column > start && column + 1 + (int)strlen(word) > WIDTH) {
			fprintf(out, "\n%*s", indent, "");
			column = indent;
			start = indent;
		}
		column += fprintf(out, "%s%s", column > start ? " " : "", word);
	}
	fputc('\n', out);
	free(text);
}

void print_platform(FILE *out)
{
	for_each_pair(fact, platform())
		fprintf(out, "%-9s %s\n", fact->name, fact->value);
	fputc('\n', out);
}

char *format_figure(double value)
{
	int decimals = value > 0 && value < 100 ? MIN(9, 2 - (int)floor(log10(value))) : 0;

	return isnan(value) ? xstrdup("unavailable") : xasprintf("%.*f", decimals, value);
}

char *format_pages(int order)
{
	if (order >= MAX_SHOWN_ORDER)
		return xstrdup(order > MAX_SHOWN_ORDER ? ">1Mi" : "1Mi");
	return order > 13 ? xasprintf("%dKi", 1 << (order - 10)) : xasprintf("%d", 1 << order);
}

static int decimals_for(struct estimate speedup)
{
	return speedup.high > speedup.low && speedup.high - speedup.low < 0.05 ? 3 : 2;
}

char *format_speedup(const struct result *result)
{
	return xasprintf("%.*f", decimals_for(result->speedup), result->speedup.value);
}

char *format_interval(const struct result *result)
{
	struct estimate speedup = result->speedup;
	int decimals = decimals_for(speedup);

	if (result->verdict == BASELINE || isnan(speedup.low))
		return xstrdup("");
	if (is_too_wide(speedup))
		return xstrdup("too wide");
	return xasprintf("%.*f-%.*f", decimals, speedup.low, decimals, speedup.high);
}

void print_ratio(FILE *out, struct estimate ratio)
{
	if (is_too_wide(ratio))
		fprintf(out, "%.2f (too few rounds to tell)", ratio.value);
	else
		fprintf(out, "%.2f (%.2f to %.2f)", ratio.value, ratio.low, ratio.high);
}

void json_estimate(const char *key, struct estimate estimate)
{
	json_object(key);
	json_number("value", estimate.value);
	json_number("ci_low", estimate.low);
	json_number("ci_high", estimate.high);
	json_close();
}

static double not_negative(double value)
{
	return value <= 0 ? 0 : value;
}

struct estimate as_time(struct estimate estimate)
{
	return (struct estimate) {
		not_negative(estimate.value), not_negative(estimate.low),
		not_negative(estimate.high)
	};
}

char *workload_title(const struct workload *workload)
{
	const char *figure = workload_figure_name(workload);

	return xasprintf("%s%s%s", figure ?: "", figure ? " of " : "", workload->name);
}

char *workload_heading(const struct comparison *all, const struct workload *workload)
{
	char *title = workload_title(workload), *heading = one_line(title);

	append(&heading, " (%d round%s; %s is better)", all->rounds, all->rounds == 1 ? "" : "s",
	       workload->higher_is_better ? "higher" : "lower");
	free(title);
	return heading;
}

const char *workload_per(const struct workload *workload)
{
	return workload->command && !workload->command->is_counter ? "run" : "op";
}

static void append_change(char **text, double speedup)
{
	if (speedup >= 2)
		append(text, "%.2f times as fast", speedup);
	else
		append(text, "%.1f%% %s", fabs(speedup - 1) * 100, speedup < 1 ? "slower" :
		       "faster");
}

char *result_conclusion(const struct comparison *all, const struct result *result)
{
	const char *name = result->config->name, *baseline = all->configs->name;
	struct estimate speedup = result->speedup;
	char *text = NULL;

	if (isnan(speedup.low))
		return xasprintf("One round cannot tell %s from %s.", name, baseline);

	if (is_too_wide(speedup) && result->verdict == INCONCLUSIVE)
		return xasprintf("Too few rounds to tell %s from %s.", name, baseline);
	if (is_too_wide(speedup))
		return xasprintf("%s is %s than %s. Too few rounds to tell by how much.", name,
				 verdict_words[result->verdict], baseline);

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

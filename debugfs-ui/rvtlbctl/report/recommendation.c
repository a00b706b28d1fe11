// SPDX-License-Identifier: GPL-2.0-only
/* What "tune" recommends, for some work or for the machine. */

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <rvtlb/interface.h>

#include "lib/json.h"
#include "lib/util.h"
#include "machine/platform.h"
#include "report/report.h"
#include "report/words.h"
#include "sys/load.h"

#define for_each_step(each, climb) \
	for (const struct step *each = (climb)->steps; each < (climb)->steps + (climb)->nr_steps; \
	     each++)

static void print_boot_line(FILE *out, const char *settings)
{
	char *line = module_boot_line(settings);

	fprintf(out, "For %s:\n  %s\n", module_boot_place(), line);
	free(line);
}

static void print_steps(FILE *out, const struct climb *climb)
{
	if (climb->nr_steps)
		fputs("The winner of each race, in fresh rounds:\n", out);
	for_each_step(step, climb) {
		bool faster = judge(step->speedup, climb->margin) == FASTER;

		fprintf(out, "  %s=%s on %s: ", step->change->name, step->change->value,
			step->from);
		print_ratio(out, step->speedup);
		fprintf(out, ", %s\n",
			step->taken ? "taken" :
			faster ? "but another figure is worse" : "not taken");
	}
	fputc('\n', out);
}

void recommendation_print(FILE *out, const struct advice *advice, bool applied, bool markdown)
{
	const struct comparison *last = &advice->last;
	char *best = pairs_format(&advice->climb.best);

	fputs(markdown ? "\n```\n" : "\n", out);
	print_steps(out, &advice->climb);
	if (advice->recommended) {
		fprintf(out, "Recommended%s: %s\n", applied ? ", and now set" : "", best);
		fprintf(out, "Check it on this machine first:\n  rvtlbctl verify '%s'\n", best);
		print_boot_line(out, best);
	} else if (last->results[1].verdict == FASTER) {
		fprintf(out, "Nothing is recommended: %s.\n",
			"the best that was found makes another figure worse");
	} else {
		fputs("Nothing is recommended: no setting beats the stock kernel beyond noise.\n",
		      out);
	}
	if (platform_is_emulated())
		fputs("\nWarning: an emulator's answer does not carry over to a board.\n", out);
	if (markdown)
		fputs("```\n", out);
	free(best);
}

void recommendation_json(const struct advice *advice, bool applied)
{
	json_array("trials");
	for_each_step(step, &advice->climb) {
		char *change = xasprintf("%s=%s", step->change->name, step->change->value);

		json_object(NULL);
		json_string("config", change);
		json_string("against", step->from);
		json_estimate("speedup", step->speedup);
		json_bool("taken", step->taken);
		json_close();
		free(change);
	}
	json_close();
	json_pairs("recommended", advice->recommended ? &advice->climb.best : &(struct pairs) { });
	json_bool("applied", applied);
}

static void print_cost(FILE *out, const char *what, struct estimate cost)
{
	if (cost.low > 0)
		fprintf(out, "  %-30s %.0f ns (%.0f to %.0f)\n", what, cost.value, cost.low,
			cost.high);
	else
		fprintf(out, "  %-30s none that stands out from the noise\n", what);
}

static void print_evidence(FILE *out, const struct tuning *tuning)
{
	fputs("Measured, with 95% intervals:\n", out);
	if (tuning->reach > 0)
		fprintf(out, "  %-30s about %.0f pages\n", "TLB reach", tuning->reach);
	else
		fprintf(out, "  %-30s no size from 8 to 8192 pages stands out\n", "TLB reach");
	print_cost(out, "a fence by address", tuning->crossover.per_page);
	print_cost(out, "a full flush and its refill", tuning->crossover.whole);
	if (tuning->crossover.pages > 0)
		fprintf(out, "  %-30s %.0f pages, with a working set of %ld\n",
			"they cost the same at", tuning->crossover.pages, tuning->working_set);
	else
		fprintf(out, "  %-30s none found\n", "a crossover");

	for (int i = 0; i < tuning->nr_trials; i++) {
		const struct knob_trial *trial = &tuning->trials[i];

		if (trial->reason) {
			fprintf(out, "  %-30s not tried: %s\n", trial->to, trial->reason);
			continue;
		}
		fprintf(out, "  %-30s ", trial->to);
		print_ratio(out, trial->speedup);
		fprintf(out, " against %s: %s\n  %-30s on %s\n", trial->from,
			verdict_words[judge(trial->speedup, 0)], "", trial->workload);
	}
}

/* NULL if nothing that was measured speaks for any. */
static const char *kernel_threshold(const struct tuning *tuning)
{
	if (tuning->crossover.pages <= 0)
		return NULL;
	return pairs_get(&tuning->advice, "threshold") ?: pairs_get(&tuning->survey.base,
								    "threshold");
}

static void print_tuning(FILE *out, const struct tuning *tuning, bool applied)
{
	char *advice = pairs_format(&tuning->advice);

	print_evidence(out, tuning);

	if (*advice) {
		fprintf(out, "\nRecommended%s: %s\n", applied ? ", and now set" : "", advice);
		print_boot_line(out, advice);
	} else {
		fputs("\nNothing beats the defaults beyond noise.\n", out);
	}
	if (tuning->reach > 0)
		fprintf(out, "For threshold=balance:\n  tlb_entries=%.0f\n", tuning->reach);
	if (kernel_threshold(tuning))
		fprintf(out, "For a kernel patch, on %s:\n  tlb_flush_all_threshold = %s\n",
			pairs_get(platform(), "core"), kernel_threshold(tuning));
	else
		fputs("With no crossover, no threshold is recommended.\n", out);
	if (platform_is_emulated())
		fputs("\nWarning: an emulator's answer does not carry over to a board.\n", out);
	free(advice);
}

static void json_tuning(FILE *out, const struct tuning *tuning, bool applied)
{
	json_begin(out);
	platform_json();
	json_number("tlb_reach", tuning->reach > 0 ? round(tuning->reach) : NAN);
	json_estimate("fence_ns", as_time(tuning->crossover.per_page));
	json_estimate("whole_ns", as_time(tuning->crossover.whole));
	json_number("crossover", tuning->crossover.pages > 0 ? tuning->crossover.pages : NAN);
	json_array("trials");
	for (int i = 0; i < tuning->nr_trials; i++) {
		const struct knob_trial *trial = &tuning->trials[i];

		json_object(NULL);
		json_string("config", trial->to);
		json_string("against", trial->from);
		json_string("workload", trial->workload);
		json_estimate("speedup", trial->speedup);
		json_string("not_tried", trial->reason);
		json_close();
	}
	json_close();
	json_pairs("recommended", &tuning->advice);
	json_number("tlb_flush_all_threshold", strtod(kernel_threshold(tuning) ?: "nan", NULL));
	json_bool("applied", applied);
	json_end();
}

void report_tuning(FILE *out, const struct tuning *tuning, bool applied, bool json)
{
	(json ? json_tuning : print_tuning)(out, tuning, applied);
}

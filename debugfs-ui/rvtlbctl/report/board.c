// SPDX-License-Identifier: GPL-2.0-only

#include <stdlib.h>
#include <string.h>
#include <rvtlb/interface.h>
#include <rvtlb/unsupported.h>

#include "lib/json.h"
#include "lib/util.h"
#include "machine/platform.h"
#include "report/board.h"
#include "report/report.h"
#include "report/words.h"
#include "sys/load.h"
#include "sys/module.h"

#define WIDEST		78	/* a line of a mail */

static void append_untested(char **text, const struct summary *summary)
{
	if (summary->nr_untested)
		append(text, " NOT TESTED, for lack of time: %d of %d settings (%s).",
		       summary->nr_untested, summary->nr_tested + summary->nr_untested,
		       summary->untested);
	if (summary->harts == 1)
		append(text, " NOT TESTED: remote flushes, since it had one hart.");
	else if (summary->harts < summary->online_harts)
		append(text, " NOT TESTED: %d of the %d harts.",
		       summary->online_harts - summary->harts, summary->online_harts);
	if (summary->skipped)
		append(text, " %d more cases cannot run here: verify says why.", summary->skipped);
}

static char *safety(const struct board_report *report)
{
	const struct summary *summary = report->summary;
	char *text;

	if (*summary->refusal)
		return xasprintf("Not known. The module does not load: %s.", summary->refusal);
	if (*summary->stale)
		return xasprintf("NO. A hart used a stale translation under %s. %s", summary->stale,
				 "Do not use that here, and please send this report.");
	if (report->kernel_complained)
		return xstrdup("NO. The kernel complained during the run: see its log below.");
	if (!summary->cases)
		return xstrdup("Not known: verify has not finished.");

	text = xasprintf("As far as tested. Under %d setting%s, %d cases passed. %s",
			 summary->nr_tested, summary->nr_tested == 1 ? "" : "s", summary->cases,
			 "Nothing was stale because of rvtlb.");
	append_untested(&text, summary);
	if (summary->stale_data)
		append(&text, " The kernel by itself can read stale data, %s",
		       "which eager, batched and lazy each cure.");
	if (summary->stale_code)
		append(&text, " The kernel by itself can run stale code, which %s",
		       !strcmp(summary->policy, "lazy") ? "policy=lazy cures." :
		       "no policy that is on offer here cures.");
	return text;
}

static void append_overall(char **text, const struct gain *gain)
{
	struct estimate overall = gain->overall;

	if (gain_verdict(gain) == TOO_LITTLE_DATA || is_too_wide(overall))
		append(text, " %d rounds are too little data to tell its speed over all workloads.",
		       gain->rounds);
	else
		append(text, " Over all workloads its speedup is %.2f (%.2f to %.2f).",
		       overall.value, overall.low, overall.high);
}

/* The counts come first: they are firm even where the times are not. */
static char *gain(const struct summary *summary)
{
	const struct gain *found = &summary->gain;
	char *text;

	if (!found->workloads)
		return xasprintf("Not measured%s.",
				 module_only_observes() ? ", since " RVTLB_ONLY_OBSERVES : "");

	if (found->counted)
		text = xasprintf("%s interrupts at most half as many harts as stock in %d of %d %s",
				 summary->policy, found->quieter, found->counted, "workloads.");
	else
		text = xasprintf("This is %s against stock, whose calls could not be counted.",
				 summary->policy);
	if (*found->counts)
		append(&text, " Remote calls for one operation: %s.", found->counts);
	append_overall(&text, found);
	if (*found->gains)
		append(&text, " Faster: %s.", found->gains);
	if (*found->losses)
		append(&text, " SLOWER: %s.", found->losses);
	if (*found->doubts)
		append(&text, " Perhaps much slower, on too little data: %s.", found->doubts);
	if (platform_is_emulated())
		append(&text, " " EMULATOR_NOTE);
	return text;
}

static char *deployment(const struct board_report *report)
{
	const struct summary *summary = report->summary;
	const struct gain *found = &summary->gain;

	if (report->deploy)
		return module_boot_line(report->deploy);
	if (*summary->refusal || *summary->stale || report->kernel_complained)
		return xstrdup("Nothing.");
	if (!found->workloads || gain_verdict(found) == WORTH_IT)
		return xstrdup("Nothing, until a setting has been both measured and verified.");
	if (gain_verdict(found) == TOO_LITTLE_DATA)
		return xstrdup("Not known: there is too little data. Try a larger --budget.");
	if (gain_verdict(found) == NO_GAIN)
		return xasprintf("Nothing: %s is no faster than stock here.", summary->policy);
	return xasprintf("Nothing for the whole machine: %s loses too much (%s). %s",
			 summary->policy, found->losses,
			 "Compare your own work with rvtlbctl ab.");
}

static char *status(const struct board_report *report)
{
	long seconds = (long)report->seconds, budget = (long)report->budget;
	char *text;

	if (report->running)
		text = xasprintf("UNFINISHED. It hung or was killed in this step: %s, begun",
				 report->running);
	else if (report->stopped)
		text = xasprintf("Stopped (%s)", report->stopped);
	else
		text = xstrdup("Finished");
	append(&text, " after %ld:%02ld of %ld:%02ld.", seconds / 60, seconds % 60, budget / 60,
	       budget % 60);
	for (int i = 0; i < NR_PARTS; i++)
		if (part_has_failed(&report->parts[i]))
			append(&text, " %s did not finish.", report->parts[i].key);
	return text;
}

static void add_line(struct pairs *lines, const char *name, char *text)
{
	pairs_set(lines, name, text);
	free(text);
}

static struct pairs conclusion(const struct board_report *report)
{
	struct pairs lines = { };

	add_line(&lines, "safe", safety(report));
	add_line(&lines, "gain", gain(report->summary));
	add_line(&lines, "deploy", deployment(report));
	add_line(&lines, "run", status(report));
	return lines;
}

/* The line to deploy is to be copied, so it is never folded. */
void board_print_conclusion(FILE *out, const struct board_report *report)
{
	struct pairs lines = conclusion(report);

	for_each_pair(line, &lines) {
		const char *losses = report->summary->gain.losses;

		if (!report->deploy || strcmp(line->name, "deploy") != 0) {
			print_folded(out, line->name, 8, one_line(line->value));
			continue;
		}
		fprintf(out, "%-8s%s\n", line->name, line->value);
		print_folded(out, "", 8,
			     xasprintf("in %s. %s%s%s%s", module_boot_place(),
				       report->deploy_has_kernel_bug ?
				       "Only the kernel's bug failed verify." :
				       "It has passed verify.",
				       *losses ? " It slows " : "", losses, *losses ? "." : ""));
	}
	pairs_free(&lines);
}

/* In Markdown the indent makes a code block, which no text can end. */
static void print_lines(FILE *out, const char *text, bool markdown)
{
	char *copy = trim(xstrdup(text)), *rest = copy, *line;

	while ((line = strsep(&rest, "\n"))) {
		char *clean = one_line(line), *at = clean, *space;

		while (!markdown && strlen(at) > WIDEST && (space = memrchr(at, ' ', WIDEST - 4))) {
			fprintf(out, "%.*s\n    ", (int)(space - at), at);
			at = space + 1;
		}
		fprintf(out, "%s%s\n", markdown && *at ? "    " : "", at);
		free(clean);
	}
	free(copy);
}

static void print_section(FILE *out, const char *title, const char *text, const char *notes,
			  bool markdown)
{
	if (!text && !notes)
		return;
	fprintf(out, markdown ? "\n## %s\n\n" : "\n== %s ==\n\n", title);
	if (text)
		print_lines(out, text, markdown);
	if (notes)
		print_lines(out, notes, markdown);
}

static void print_conclusion_as_list(FILE *out, const struct board_report *report)
{
	struct pairs lines = conclusion(report);

	for_each_pair(line, &lines)
		print_markdown(out, "- ", xasprintf("%s: %s", line->name, line->value), "\n");
	pairs_free(&lines);
}

/* An ISA string is one long word, which is folded before an underscore. */
static void print_machine(FILE *out, const struct pairs *machine, bool markdown)
{
	const int indent = 12;
	const size_t width = WIDEST - indent - 4;
	char *text = NULL;

	for_each_pair(fact, machine) {
		const char *rest = fact->value, *end;

		append(&text, "%-*s", indent, fact->name);
		for (; strlen(rest) > width && (end = memrchr(rest + 1, '_', width)); rest = end)
			append(&text, "%.*s\n%*s", (int)(end - rest), rest, indent, "");
		append(&text, "%s\n", rest);
	}
	if (text) {
		fputs(markdown ? "\n## machine\n\n" : "\n", out);
		print_lines(out, text, markdown);
	}
	free(text);
}

void board_print(FILE *out, const struct board_report *report, bool markdown)
{
	fprintf(out, "%sReport of " RVTLB_NAME " " RVTLB_VERSION "\n\n", markdown ? "# " : "");
	if (markdown)
		print_conclusion_as_list(out, report);
	else
		board_print_conclusion(out, report);

	print_machine(out, &report->machine, markdown);
	print_section(out, "kernel log", report->kernel_log, NULL, markdown);
	for (const struct part *part = report->parts; part < report->parts + NR_PARTS; part++)
		print_section(out, part->key, part->output, part->notes, markdown);
}

void board_json(FILE *out, const struct board_report *report)
{
	struct pairs lines = conclusion(report);

	json_begin(out);
	json_string("version", RVTLB_VERSION);
	json_pairs("conclusion", &lines);
	json_pairs("machine", &report->machine);
	json_string("deploy", report->deploy);
	json_string("running", report->running);
	json_string("stopped", report->stopped);
	json_number("seconds", report->seconds);
	json_string("kernel_log", report->kernel_log);
	for (const struct part *part = report->parts; part < report->parts + NR_PARTS; part++)
		if (part->key)
			json_document(part->key, part->output);
	json_object("notes");
	for (const struct part *part = report->parts; part < report->parts + NR_PARTS; part++)
		if (part->notes)
			json_string(part->key, part->notes);
	json_close();
	json_end();
	pairs_free(&lines);
}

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
#include "sys/module.h"

#define WIDEST		78	/* a line of a mail */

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

	text = xasprintf("As far as tested. Under %d setting%s, %d cases passed and %d %s",
			 summary->configs, summary->configs == 1 ? "" : "s", summary->cases,
			 summary->skipped, "were skipped. Nothing was stale because of rvtlb.");
	if (summary->stale_data)
		append(&text, " The kernel by itself can read stale data, %s",
		       "which eager, batched and lazy each cure.");
	if (summary->stale_code)
		append(&text, " The kernel by itself can run stale code, which %s",
		       !strcmp(summary->policy, "lazy") ? "policy=lazy cures." :
		       "no policy that is on offer here cures.");
	return text;
}

static char *gain(const struct summary *summary)
{
	char *text;

	if (!summary->workloads)
		return xasprintf("Not measured%s.",
				 module_only_observes() ? ", since " RVTLB_ONLY_OBSERVES : "");

	text = xasprintf("Of %d workloads, %s is faster than stock in %d", summary->workloads,
			 summary->policy, summary->faster);
	if (summary->faster)
		append(&text, " (speedups: %s)", summary->gains);
	append(&text, " and slower in %d", summary->slower);
	if (summary->slower)
		append(&text, " (%s)", summary->losses);
	append(&text, ". It interrupts at most half as many harts in %d.", summary->quieter);
	if (platform_is_emulated())
		append(&text, " " EMULATOR_NOTE);
	return text;
}

static char *deployment(const struct board_report *report)
{
	const struct summary *summary = report->summary;

	if (report->deploy)
		return xasprintf("options " RVTLB_NAME " %s", report->deploy);
	if (*summary->refusal || *summary->stale || report->kernel_complained)
		return xstrdup("Nothing.");
	if (!summary->workloads || summary->faster > summary->slower)
		return xstrdup("Nothing, until a setting has been both measured and verified.");
	return xstrdup("Nothing: no policy gained more than it lost. Try a larger --budget.");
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
		if (report->deploy && !strcmp(line->name, "deploy"))
			fprintf(out, "%-8s%s\n%8sin /etc/modprobe.d/" RVTLB_NAME ".conf. %s\n",
				line->name, line->value, "",
				report->summary->first_has_kernel_bug ?
				"Only the kernel's bug failed verify." : "It has passed verify.");
		else
			print_folded(out, line->name, 8, one_line(line->value));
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

void board_print(FILE *out, const struct board_report *report, bool markdown)
{
	fprintf(out, "%sReport of " RVTLB_NAME " " RVTLB_VERSION "\n\n", markdown ? "# " : "");
	if (markdown)
		print_conclusion_as_list(out, report);
	else
		board_print_conclusion(out, report);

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
	json_string("deploy", report->deploy);
	json_string("running", report->running);
	json_string("stopped", report->stopped);
	json_number("seconds", report->seconds);
	json_string("kernel_log", report->kernel_log);
	for (const struct part *part = report->parts; part < report->parts + NR_PARTS; part++)
		json_document(part->key, part->output);
	json_object("notes");
	for (const struct part *part = report->parts; part < report->parts + NR_PARTS; part++)
		if (part->notes)
			json_string(part->key, part->notes);
	json_close();
	json_end();
	pairs_free(&lines);
}

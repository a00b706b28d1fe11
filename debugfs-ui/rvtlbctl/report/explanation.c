// SPDX-License-Identifier: GPL-2.0-only

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "explain/callers.h"
#include "lib/json.h"
#include "lib/util.h"
#include "machine/platform.h"
#include "report/explanation.h"
#include "report/report.h"
#include "report/words.h"

#define SHOWN_CAUSES	12
#define SHOWN_ITEMS	5
#define NR_COLUMNS	8
#define LEGEND "harts: others that were interrupted. pages: the median request. fence.i: remote."

/* The index of the median. */
static int typical_size(const struct cause *cause)
{
	double seen = 0;
	int size = 0;

	while (size < SIZE_ALL && (seen += cause->sizes[size]) < cause->of[CAUSE_requests] / 2)
		size++;
	return size;
}

static char *format_size(const struct cause *cause)
{
	int size = typical_size(cause);

	if (cause->of[CAUSE_requests] == 0)
		return xstrdup("-");
	if (size == SIZE_ALL)
		return xstrdup("all");
	if (size > 13)
		return format_pages(size);
	return size < 2 ? xasprintf("%d", size + 1) :
			  xasprintf("%lu-%lu", (1UL << size) / 2 + 1, 1UL << size);
}

/* Takes the @cells. */
static void print_row(FILE *out, char *cells[NR_COLUMNS], bool markdown)
{
	static const int widths[NR_COLUMNS] = { -26, 9, 7, 6, 8, 6, 9, 8 };

	for (int i = 0; i < NR_COLUMNS; i++) {
		if (markdown) {
			print_markdown(out, "| ", cells[i], " ");
			continue;
		}
		fprintf(out, "%s%*s", i ? " " : "", widths[i] - !!i, cells[i]);
		free(cells[i]);
	}
	fputs(markdown ? "|\n" : "\n", out);
}

/* Takes @name. */
static void print_cause(FILE *out, const struct explanation *found, const struct cause *cause,
			char *name, bool markdown)
{
	const double *of = cause->of;
	double share = deferred_share(cause);

	print_row(out, (char *[]) {
		name, xasprintf("%.0f", of[CAUSE_requests]),
		xasprintf("%.0f", of[CAUSE_remote]), xasprintf("%.0f", of[CAUSE_harts_interrupted]),
		xasprintf("%.1f", of[CAUSE_wait_ns] / 1e6), format_size(cause),
		isnan(share) ? xstrdup("-") : xasprintf("%.0f%%", share),
		found->counts_fence_i ? xasprintf("%.0f", of[CAUSE_icache_remote]) : xstrdup("-"),
	}, markdown);
}

static void print_table(FILE *out, const struct explanation *found, const struct causes *causes,
			const char *heading, bool markdown)
{
	print_row(out, (char *[]) {
		xstrdup(heading), xstrdup("requests"), xstrdup("remote"), xstrdup("harts"),
		xstrdup("wait ms"), xstrdup("pages"),
		xstrdup(found->defers ? "spared" : "sparable"), xstrdup("fence.i"),
	}, markdown);
	if (markdown)
		fputs("|---|--:|--:|--:|--:|--:|--:|--:|\n", out);
	for (size_t i = 0; i < causes->count && (markdown || i < SHOWN_CAUSES); i++)
		print_cause(out, found, &causes->at[i],
			    causes == &found->origins ? describe_origin(&causes->at[i]) :
							xstrdup(causes->at[i].name), markdown);
	if (!markdown && causes->count > SHOWN_CAUSES)
		fprintf(out, "(%zu more: --json has them all)\n", causes->count - SHOWN_CAUSES);
	if (causes == &found->causes)
		print_cause(out, found, &causes->total, xstrdup("total"), markdown);
	if (causes->total.evicted > 0)
		fputs("\nother: those for whose names the module had no room.\n", out);
	fputc('\n', out);
}

/* These two take @text. */
static void print_paragraph(FILE *out, char *text, bool markdown)
{
	if (markdown)
		return print_markdown(out, "", text, "\n");
	print_folded(out, "", 0, one_line(text));
	free(text);
}

static void print_item(FILE *out, char *text, bool markdown)
{
	if (markdown)
		print_markdown(out, "- ", text, "\n");
	else
		print_folded(out, "", 2, text);
}

/* Takes @what. */
static void print_share(FILE *out, const double *of, char *what, bool markdown)
{
	char *text = NULL;

	if (of[CAUSE_requests] > 0)
		append(&text, "%.0f harts, %.0f request%s", of[CAUSE_harts_interrupted],
		       of[CAUSE_requests], of[CAUSE_requests] == 1 ? "" : "s");
	if (of[CAUSE_icache_remote] > 0 || !text)
		append(&text, "%s%.0f fence.i", text ? ", " : "", of[CAUSE_icache_remote]);
	append(&text, ": %s", what);
	print_item(out, text, markdown);
	free(what);
}

/* What the module could not keep apart is listed however little it is. */
static void print_mappings(FILE *out, const struct explanation *found, bool markdown)
{
	char *origin = describe_origin(found->origins.at);
	double rest[NR_CAUSE_COUNTS] = { };
	size_t shown = 0, more = 0;

	print_paragraph(out, xasprintf("The flushes of %s fell in:", origin), markdown);
	free(origin);
	for_each_cause(mapping, &found->mappings) {
		if (mapping->evicted > 0 || shown++ < SHOWN_ITEMS) {
			print_share(out, mapping->of, describe_mapping(mapping), markdown);
			continue;
		}
		more++;
		for (int i = 0; i < NR_CAUSE_COUNTS; i++)
			rest[i] += mapping->of[i];
	}
	if (more)
		print_share(out, rest, xasprintf("%zu more, which --json has", more), markdown);
	fputc('\n', out);
}

static void print_callers(FILE *out, const struct explanation *found, bool markdown)
{
	size_t shown = 0;

	for_each_cause(caller, &found->callers) {
		char *name, *origin;

		if (!caller_is_known(caller) || shown++ >= SHOWN_ITEMS)
			continue;
		if (shown == 1)
			print_paragraph(out, xstrdup("The top callers in user space:"), markdown);
		name = describe_caller(caller);
		origin = describe_origin(caller);
		print_share(out, caller->of, xasprintf("%s from %s", origin, name), markdown);
		free(origin);
		free(name);
	}
	if (found->callers.total.evicted > 0)
		print_item(out, xstrdup("(The module had no room for the names of some others.)"),
			   markdown);
	if (shown)
		fputc('\n', out);
}

static void print_deferrals(FILE *out, const struct explanation *found, bool markdown)
{
	enum cause_count count = found->defers ? CAUSE_harts_spared : CAUSE_harts_sparable;
	const struct cause *total = &found->causes.total;

	print_paragraph(out, xasprintf("%s %s %.0f of %.0f harts (%.0f%%).",
				       found->defers ? pairs_get(&found->settings, "policy") :
						       "lazy",
				       found->defers ? "spared" : "would spare", total->of[count],
				       target_harts(total), deferred_share(total)), markdown);
	for (const struct reason *each = reasons; each->words; each++)
		if (total->of[each->count] > 0)
			print_item(out, xasprintf("%.0f %s", total->of[each->count], each->words),
				   markdown);
	fputc('\n', out);
}

void explanation_print(FILE *out, const struct explanation *found, bool markdown)
{
	print_paragraph(out, xasprintf("Flushes %s %s, in %.2f s under policy=%s",
				       found->of_receiver ? "for" : "of", found->subject,
				       found->seconds, pairs_get(&found->settings, "policy")),
			markdown);
	fputc('\n', out);
	if (found->causes.count) {
		print_table(out, found, &found->causes, "cause", markdown);
		print_table(out, found, &found->origins, "origin", markdown);
	}
	if (found->senders.count)
		print_table(out, found, &found->senders, "sent to it by", markdown);
	if (found->causes.count || found->senders.count)
		fputs(LEGEND "\n\n", out);
	if (found->mappings.count)
		print_mappings(out, found, markdown);
	print_callers(out, found, markdown);
	if (target_harts(&found->causes.total) > 0 && !found->no_lazy)
		print_deferrals(out, found, markdown);
	print_paragraph(out, diagnose(found), markdown);
	if (platform_is_emulated())
		fputs(EMULATOR_NOTE "\n", out);
}

/* The rest of an object that the caller has opened. */
static void json_counts(const struct explanation *found, const struct cause *cause)
{
	int size = typical_size(cause);

	for (int i = 0; i < NR_CAUSE_COUNTS; i++) {
		if (i == CAUSE_icache_remote && !found->counts_fence_i)
			json_number(cause_count_names[i], NAN);
		else
			json_count(cause_count_names[i], (uint64_t)cause->of[i]);
	}
	json_number("typical_pages", size == SIZE_ALL || cause->of[CAUSE_requests] == 0 ? NAN :
				     exp2(size));
	json_count("evicted", (uint64_t)cause->evicted);
	json_number("spared_percent", deferred_share(cause));
	json_close();
}

static void json_causes(const struct explanation *found, const struct causes *causes,
			const char *key, const char *name_key)
{
	json_array(key);
	for_each_cause(cause, causes) {
		json_object(NULL);
		json_string(name_key, cause->name);
		if (causes == &found->origins)
			json_string("detail", cause->detail ? detail_names[cause->detail] : NULL);
		if (causes == &found->senders) {
			json_count("pid", cause->pid);
			json_count("count", cause->processes);
		}
		json_counts(found, cause);
	}
	json_close();
}

static void json_mappings(const struct explanation *found)
{
	json_array("mappings");
	for_each_cause(mapping, &found->mappings) {
		json_object(NULL);
		json_string("mapping", mapping_names[mapping->mapping]);
		json_string("name", mapping->name);
		json_count("start", mapping->start);
		json_count("size", mapping->size);
		json_counts(found, mapping);
	}
	json_close();
}

static void json_callers(const struct explanation *found)
{
	json_array("callers");
	for_each_cause(caller, &found->callers) {
		if (!caller_is_known(caller) && caller->evicted == 0)
			continue;
		json_object(NULL);
		json_string("file", caller_is_known(caller) && *caller->name ? caller->name : NULL);
		json_count("offset", caller->start);
		json_string("function", caller->function);
		json_string("origin", origin_names[caller->origin]);
		json_string("detail", caller->detail ? detail_names[caller->detail] : NULL);
		json_string("mapping", mapping_names[caller->mapping]);
		json_counts(found, caller);
	}
	json_close();
}

void explanation_json(FILE *out, const struct explanation *found)
{
	char *text = diagnose(found);

	json_begin(out);
	platform_json();
	json_string("subject", found->subject);
	json_number("seconds", found->seconds);
	json_pairs("settings", &found->settings);
	json_causes(found, &found->causes, "causes", "cause");
	json_causes(found, &found->origins, "origins", "origin");
	json_callers(found);
	json_mappings(found);
	if (found->has_senders)
		json_causes(found, &found->senders, "processes", "name");
	json_object("total");
	json_counts(found, &found->causes.total);
	json_number("time_percent", time_share(found));
	json_bool("shootdowns_matter", shootdowns_matter(found));
	json_string("conclusion", text);
	json_end();
	free(text);
}

// SPDX-License-Identifier: GPL-2.0-only

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/json.h"
#include "lib/util.h"
#include "report/explanation.h"
#include "report/words.h"
#include "sys/platform.h"

#define SHOWN_CAUSES	12

/* Shootdowns matter if there are this many, and either often or for a share of the time. */
#define ENOUGH		100
#define OFTEN		1000	/* each second */
#define COSTLY		1	/* percent */

static const struct reason {
	enum cause_count count;
	const char *words;
} reasons[] = {
	{ CAUSE_harts_running, "were running the address space" },
	{ CAUSE_harts_holding, "held its page tables" },
	{ CAUSE_harts_kernel, "had to drop an address of the kernel's" },
};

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
		return xasprintf("%lu%s", 1UL << (size > 23 ? size - 20 : size - 10),
				 size > 23 ? "Mi" : "Ki");
	return size < 2 ? xasprintf("%d", size + 1) :
			  xasprintf("%lu-%lu", (1UL << size) / 2 + 1, 1UL << size);
}

/* Those that the kernel's own code interrupts, or would have. */
static double harts_concerned(const struct cause *cause)
{
	return cause->of[CAUSE_harts_interrupted] + cause->of[CAUSE_harts_spared];
}

/* In percent of them. */
static double spared_share(const struct cause *cause)
{
	double spared = cause->of[CAUSE_harts_sparable] + cause->of[CAUSE_harts_spared];

	return harts_concerned(cause) > 0 ? fmin(100, 100 * spared / harts_concerned(cause)) : NAN;
}

/* In percent of one hart's time. */
static double time_share(const struct explanation *found)
{
	return found->causes.total.of[CAUSE_wait_ns] / 1e7 / found->seconds;
}

static double interruptions(const struct cause *cause)
{
	return cause->of[CAUSE_harts_interrupted] + cause->of[CAUSE_icache_remote];
}

static bool shootdowns_matter(const struct explanation *found)
{
	double count = interruptions(&found->causes.total);

	return count >= ENOUGH && (count / found->seconds >= OFTEN || time_share(found) >= COSTLY);
}

static const struct reason *main_reason(const struct cause *total)
{
	const struct reason *most = reasons;

	for (const struct reason *each = reasons; each < reasons + ARRAY_SIZE(reasons); each++)
		if (total->of[each->count] > total->of[most->count])
			most = each;
	return most;
}

static void append_what_to_do(char **text, const struct explanation *found)
{
	const struct cause *total = &found->causes.total;
	bool mostly_fence_i = total->of[CAUSE_icache_remote] > total->of[CAUSE_harts_interrupted];
	bool spares_fence_i = found->spares &&
			      !strcmp(pairs_get(&found->settings, "icache"), "lazy");

	if (mostly_fence_i && spares_fence_i)
		append(text, " Most are fence.i for harts that run the code: make fewer of them.");
	else if (mostly_fence_i)
		append(text, " Most are fence.i: try rvtlbctl ab stock lazy,icache=lazy.");
	else if (!found->spares && spared_share(total) >= 25)
		append(text, " lazy would spare %.0f%% of those harts: %s.", spared_share(total),
		       "compare stock and lazy with rvtlbctl ab");
	else
		append(text, " No policy can spare %s, which %s: only fewer flushes would help.",
		       found->spares ? "those that are left" : "most of those harts",
		       main_reason(total)->words);
}

static char *conclusion(const struct explanation *found)
{
	const struct cause *total = &found->causes.total, *largest = found->causes.at;
	double rate = interruptions(total) / found->seconds;
	char *text = NULL;

	if (!found->causes.count)
		return xstrdup("Shootdowns do not matter here: there was no flush.");

	if (shootdowns_matter(found)) {
		for_each_cause(cause, &found->causes)
			largest = interruptions(cause) > interruptions(largest) ? cause : largest;
		append(&text, "Other harts were interrupted %.0f times a second,", rate);
		append(&text, " %.0f%% of them for %s,",
		       100 * interruptions(largest) / interruptions(total), largest->name);
		append(&text, " and flushes took %.1f%% of one hart's time.", time_share(found));
		append_what_to_do(&text, found);
		return text;
	}

	append(&text, "Shootdowns do not matter here: other harts were interrupted %.0f time%s",
	       interruptions(total), interruptions(total) == 1 ? "" : "s");
	append(&text, ", and all flushes took %.1f%% of one hart's time.", time_share(found));
	if (total->of[CAUSE_harts_spared] >= ENOUGH)
		append(&text, " Without policy=%s it would have been %.0f more.",
		       pairs_get(&found->settings, "policy"), total->of[CAUSE_harts_spared]);
	else if (total->of[CAUSE_requests] >= ENOUGH && time_share(found) >= COSTLY)
		append(&text, " That goes to flushes on the sender's own hart: see rvtlbctl tune.");
	return text;
}

static void print_cause(const struct explanation *found, const struct cause *cause,
			const char *name)
{
	char *size = format_size(cause), *share = xasprintf("%.0f%%", spared_share(cause));
	char *fence_i = xasprintf("%.0f", cause->of[CAUSE_icache_remote]);

	printf("%-18s %8.0f %7.0f %8.0f %8.1f %9s %8s %7s\n", name, cause->of[CAUSE_requests],
	       cause->of[CAUSE_remote], cause->of[CAUSE_harts_interrupted],
	       cause->of[CAUSE_wait_ns] / 1e6, size, isnan(spared_share(cause)) ? "-" : share,
	       found->counts_fence_i ? fence_i : "-");
	free(size);
	free(share);
	free(fence_i);
}

static void print_causes(const struct explanation *found)
{
	const struct causes *causes = &found->causes;

	printf("%-18s %8s %7s %8s %8s %9s %8s %7s\n", "cause", "requests", "remote", "harts",
	       "wait ms", "pages", found->spares ? "spared" : "sparable", "fence.i");
	for (size_t i = 0; i < causes->count && i < SHOWN_CAUSES; i++)
		print_cause(found, &causes->at[i], causes->at[i].name);
	if (causes->count > SHOWN_CAUSES)
		printf("(%zu more: --json has them all)\n", causes->count - SHOWN_CAUSES);
	print_cause(found, &causes->total, "total");
	puts("harts: others that were interrupted. pages: the median request. fence.i: remote.\n");
}

static void print_sparing(const struct explanation *found)
{
	const struct cause *total = &found->causes.total;
	const char *policy = pairs_get(&found->settings, "policy");

	if (found->spares)
		printf("%s spared %.0f", policy, total->of[CAUSE_harts_spared]);
	else
		printf("lazy would spare %.0f", total->of[CAUSE_harts_sparable]);
	printf(" of %.0f harts (%.0f%%).\n", harts_concerned(total), spared_share(total));

	for (const struct reason *each = reasons; each < reasons + ARRAY_SIZE(reasons); each++)
		if (total->of[each->count] > 0)
			printf("  %.0f %s\n", total->of[each->count], each->words);
	putchar('\n');
}

void explanation_print(const struct explanation *found)
{
	char *subject = one_line(found->subject);

	print_folded("", 0, xasprintf("Flushes of %s, in %.2f s under policy=%s", subject,
				      found->seconds, pairs_get(&found->settings, "policy")));
	free(subject);
	putchar('\n');
	if (found->causes.count)
		print_causes(found);
	if (harts_concerned(&found->causes.total) > 0)
		print_sparing(found);
	print_folded("", 0, conclusion(found));
	if (platform_is_emulated())
		puts(EMULATOR_NOTE);
}

static void json_cause(const char *key, const struct explanation *found, const struct cause *cause)
{
	int size = typical_size(cause);

	json_object(key);
	if (!key)
		json_string("cause", cause->name);
	for (int i = 0; i < NR_CAUSE_COUNTS; i++) {
		if (i == CAUSE_icache_remote && !found->counts_fence_i)
			json_number(cause_count_names[i], NAN);
		else
			json_count(cause_count_names[i], (uint64_t)cause->of[i]);
	}
	json_number("typical_pages", size == SIZE_ALL || cause->of[CAUSE_requests] == 0 ? NAN :
				     exp2(size));
	json_number("spared_percent", spared_share(cause));
	json_close();
}

void explanation_json(const struct explanation *found)
{
	char *text = conclusion(found);

	json_begin();
	platform_json();
	json_string("subject", found->subject);
	json_number("seconds", found->seconds);
	json_pairs("settings", &found->settings);
	json_array("causes");
	for_each_cause(cause, &found->causes)
		json_cause(NULL, found, cause);
	json_close();
	json_cause("total", found, &found->causes.total);
	json_number("time_percent", time_share(found));
	json_bool("shootdowns_matter", shootdowns_matter(found));
	json_string("conclusion", text);
	json_end();
	free(text);
}

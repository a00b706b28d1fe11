// SPDX-License-Identifier: GPL-2.0-only

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "explain/callers.h"
#include "explain/cures.h"
#include "explain/diagnosis.h"
#include "lib/util.h"

/* Shootdowns matter if there are this many, and either often or for a share of the time. */
#define ENOUGH		100
#define OFTEN		1000	/* each second */
#define COSTLY		1	/* percent */

const struct reason reasons[] = {
	{ CAUSE_harts_running, "were running the address space" },
	{ CAUSE_harts_holding, "held its page tables" },
	{ CAUSE_harts_kernel, "had to drop an address of the kernel's" },
	{ }
};

double target_harts(const struct cause *cause)
{
	return cause->of[CAUSE_harts_interrupted] + cause->of[CAUSE_harts_spared];
}

double deferred_share(const struct cause *cause)
{
	double deferred = cause->of[CAUSE_harts_sparable] + cause->of[CAUSE_harts_spared];

	return target_harts(cause) > 0 ? fmin(100, 100 * deferred / target_harts(cause)) : NAN;
}

double time_share(const struct explanation *found)
{
	return found->causes.total.of[CAUSE_wait_ns] / 1e7 / found->seconds;
}

static bool flushes_matter(const struct explanation *found)
{
	double harts = found->causes.total.of[CAUSE_harts_interrupted];

	return harts >= ENOUGH && (harts / found->seconds >= OFTEN || time_share(found) >= COSTLY);
}

static bool has_many_fence_i(const struct explanation *found)
{
	return found->causes.total.of[CAUSE_icache_remote] >= ENOUGH;
}

static bool fence_i_matters(const struct explanation *found)
{
	return has_many_fence_i(found) &&
	       found->causes.total.of[CAUSE_icache_remote] / found->seconds >= OFTEN;
}

/* Whoever asks about one CPU may want no interrupt there at all. */
bool shootdowns_matter(const struct explanation *found)
{
	if (found->of_receiver)
		return interrupts(&found->causes.total) > 0;
	return flushes_matter(found) || fence_i_matters(found);
}

char *describe_origin(const struct cause *origin)
{
	return xasprintf(origin->detail ? "%s (%s)" : "%s", origin_names[origin->origin],
			 detail_names[origin->detail]);
}

char *describe_mapping(const struct cause *mapping)
{
	const char *of = *mapping->name ? " of " : "";
	double kib = (double)mapping->size / 1024;
	char *text;

	if (mapping->mapping == RVTLB_MAPPING_UNMAPPED)
		return xstrdup("ranges that were being unmapped");
	if (mapping->evicted > 0)
		return xasprintf("other %s mappings, for whose names the module had no room",
				 mapping_names[mapping->mapping]);
	if (mapping->mapping == RVTLB_MAPPING_FILE)
		text = xasprintf("file %s", mapping->name);
	else if (mapping->mapping == RVTLB_MAPPING_ANONYMOUS && !mapping->start)
		text = xasprintf("anonymous memory%s%s", of, mapping->name);
	else if (mapping->mapping == RVTLB_MAPPING_ANONYMOUS)
		text = xasprintf("anonymous memory%s%s at %#lx", of, mapping->name, mapping->start);
	else
		text = xasprintf("the %s%s%s", mapping_names[mapping->mapping], of, mapping->name);
	append(&text, kib < 10240 ? " (%.0f KiB)" : " (%.0f MiB)", kib < 10240 ? kib : kib / 1024);
	return text;
}

static const char *plural(double count)
{
	return count == 1 ? "" : "s";
}

/* Interrupted harts, fence.i calls and time are three figures, and are never added up. */
static void append_totals(char **text, const struct explanation *found)
{
	const double *total = found->causes.total.of;
	double harts = total[CAUSE_harts_interrupted];
	bool matter = shootdowns_matter(found);

	append(text, "%s interrupted other harts %.0f time%s",
	       matter || found->gap || time_share(found) >= COSTLY ||
	       interrupts(&found->senders.total) > 0 ?
	       "Flushes" : "Shootdowns do not matter here: flushes",
	       harts, plural(harts));
	if (flushes_matter(found))
		append(text, " (%.0f a second)", harts / found->seconds);
	append(text, ", and took %.1f%% of one hart's time.", time_share(found));
	if (has_many_fence_i(found))
		append(text, " There were %.0f remote fence.i (%.0f a second).",
		       total[CAUSE_icache_remote], total[CAUSE_icache_remote] / found->seconds);

	if (!matter && time_share(found) >= COSTLY) {
		if (total[CAUSE_requests] >= ENOUGH &&
		    2 * total[CAUSE_remote] < total[CAUSE_requests])
			append(text, " Most stayed on their own hart.");
		else
			append(text, " That is too few to judge by: count for longer.");
	}
	if (!matter && total[CAUSE_harts_spared] >= ENOUGH)
		append(text, " Without policy=%s they would have interrupted %.0f more.",
		       pairs_get(&found->settings, "policy"), total[CAUSE_harts_spared]);
}

static const struct cause *most_of(const struct causes *causes, enum cause_count count)
{
	const struct cause *most = causes->at;

	for_each_cause(each, causes)
		if (each->of[count] > most->of[count])
			most = each;
	return most;
}

/* Of the kind of mapping that has most of them, the one that has half, or else how many. */
static void append_mapping(char **text, const struct causes *mappings, enum cause_count count)
{
	struct kind {
		const struct cause *top;
		double sum, evicted;
		size_t places;
	} kinds[RVTLB_MAPPING_UNMAPPED + 1] = { }, *most = &kinds[mappings->at->mapping];
	char *place;

	most->top = mappings->at;
	for_each_cause(each, mappings) {
		struct kind *kind = &kinds[each->mapping];

		kind->top = kind->top ?: each;
		kind->sum += each->of[count];
		kind->evicted += each->evicted;
		kind->places += each->evicted == 0;
		most = kind->sum > most->sum ? kind : most;
	}
	if (most->top->evicted > 0 || 2 * most->top->of[count] < most->sum)
		return append(text, "; %.0f of those fell in %s%zu %s", most->sum,
			      most->evicted > 0 ? "more than " : "", most->places,
			      most->top->mapping == RVTLB_MAPPING_FILE ? "files" :
			      "pieces of anonymous memory");
	place = describe_mapping(most->top);
	append(text, "; %.0f of those fell in %s", most->top->of[count], place);
	free(place);
}

static void append_caller(char **text, const struct explanation *found, const struct cause *origin,
			  enum cause_count count)
{
	const struct cause *top = NULL;
	char *name;

	for_each_cause(each, &found->callers)
		if (caller_is_known(each) && each->origin == origin->origin &&
		    each->detail == origin->detail && (!top || each->of[count] > top->of[count]))
			top = each;
	if (!top)
		return;
	name = describe_caller(top);
	append(text, " Its top caller is %s, with %.0f.", name, top->of[count]);
	free(name);
}

/* The origin that has most of that @count, of which the @unit is a plural. */
static void append_origin(char **text, const struct explanation *found, enum cause_count count,
			  const char *unit)
{
	const struct cause *top = most_of(&found->origins, count);
	char *name;

	if (top->of[count] == 0)
		return;
	name = describe_origin(top);
	append(text, " The top origin is %s, with %.0f of the %.0f %s", name, top->of[count],
	       found->origins.total.of[count], unit);
	free(name);
	if (top == found->origins.at && count != CAUSE_icache_remote && found->mappings.count)
		append_mapping(text, &found->mappings, count);
	append(text, ".");
	append_caller(text, found, top, count);
}

static void append_origins(char **text, const struct explanation *found)
{
	const double *total = found->origins.total.of;

	if (total[CAUSE_harts_interrupted] > 0)
		append_origin(text, found, CAUSE_harts_interrupted, "harts interrupted");
	else if (total[CAUSE_icache_remote] == 0)
		append_origin(text, found, CAUSE_requests, "requests");
	if (total[CAUSE_icache_remote] > total[CAUSE_harts_interrupted] &&
	    (has_many_fence_i(found) || total[CAUSE_harts_interrupted] == 0))
		append_origin(text, found, CAUSE_icache_remote, "remote fence.i");
}

/* Whoever has asked may want fewer, even of flushes that take little time. */
static void append_cure(char **text, const struct explanation *found)
{
	char *cure = find_cure(&found->callers, &found->mappings, found->is_one_program);

	if (cure && (found->of_receiver || interrupts(&found->causes.total) >= ENOUGH))
		append(text, " %s", cure);
	free(cure);
}

static const struct reason *main_reason(const struct cause *total)
{
	const struct reason *most = reasons;

	for (const struct reason *each = reasons; each->words; each++)
		if (total->of[each->count] > total->of[most->count])
			most = each;
	return most;
}

static bool is_lazy(const struct explanation *found, const char *knob)
{
	return found->defers && !strcmp(pairs_get(&found->settings, knob), "lazy");
}

static void append_policy(char **text, const struct explanation *found)
{
	const struct cause *total = &found->causes.total;

	if (found->no_lazy && shootdowns_matter(found))
		return append(text, " No policy can spare a hart on this kernel: %s.",
			      found->no_lazy);
	if (has_many_fence_i(found) && !found->no_lazy && !is_lazy(found, "icache"))
		append(text, " For the fence.i, try rvtlbctl ab stock lazy,icache=lazy.");
	if (!flushes_matter(found))
		return;

	if (!found->defers && deferred_share(total) >= 25)
		append(text, " lazy would spare %.0f%% of the harts: %s.", deferred_share(total),
		       "compare stock and lazy with rvtlbctl ab");
	else
		append(text, " No policy can spare %s, which %s.",
		       found->defers ? "the harts that are left" : "most of the harts",
		       main_reason(total)->words);
}

static const struct cause *most_interrupts(const struct causes *causes)
{
	const struct cause *most = causes->at;

	for_each_cause(each, causes)
		if (interrupts(each) > interrupts(most))
			most = each;
	return most;
}

static void append_received(char **text, const struct explanation *found)
{
	const struct cause *total = &found->senders.total, *top = most_interrupts(&found->senders);

	append(text, "%.0f flush%s and %.0f fence.i, of which %s sent %.0f.",
	       total->of[CAUSE_harts_interrupted],
	       total->of[CAUSE_harts_interrupted] == 1 ? "" : "es", total->of[CAUSE_icache_remote],
	       top->name, interrupts(top));
}

/* What would keep the flushes that a CPU has received away from it. */
static void append_settings(char **text, const struct explanation *found)
{
	const double *total = found->causes.total.of;

	if (found->no_lazy)
		return append(text, " No policy can spare it on this kernel: %s.", found->no_lazy);
	if (total[CAUSE_harts_sparable] > 0)
		append(text, " policy=lazy would have spared it %.0f of the flushes.",
		       total[CAUSE_harts_sparable]);
	if (total[CAUSE_harts_running] > 0)
		append(text, " %.0f were for the process that it was running, and no policy can %s",
		       total[CAUSE_harts_running], "spare it those.");
	if (total[CAUSE_harts_kernel] > 0 && !found->defers_kernel)
		append(text, " %.0f were for kernel addresses, which no policy can spare it %s",
		       total[CAUSE_harts_kernel], "on this kernel.");
	else if (total[CAUSE_harts_kernel] > 0 && found->defers &&
		 !is_lazy(found, "kernel_flushes"))
		append(text, " %.0f were for kernel addresses: set kernel_flushes=lazy.",
		       total[CAUSE_harts_kernel]);
	else if (total[CAUSE_harts_kernel] > 0)
		append(text, " %.0f were for kernel addresses, which lazy spares a CPU only %s",
		       total[CAUSE_harts_kernel],
		       "while it is idle, or is in nohz_full and in user mode.");
	if (total[CAUSE_icache_remote] > 0 && found->defers_kernel && !is_lazy(found, "icache"))
		append(text, " policy=lazy,icache=lazy would spare it some of the fence.i.");
}

static char *diagnose_receiver(const struct explanation *found)
{
	const double *total = found->causes.total.of;
	const struct cause *top = most_interrupts(&found->origins);
	char *text = xasprintf("%s received ", found->subject), *origin;

	if (!shootdowns_matter(found) || !found->senders.count || !top) {
		append(&text, "no flush and no fence.i.");
	} else {
		append_received(&text, found);
		origin = describe_origin(top);
		append(&text, " The top origin is %s, with %.0f.", origin, interrupts(top));
		free(origin);
		append_caller(&text, found, top,
			      top->of[CAUSE_harts_interrupted] > 0 ? CAUSE_harts_interrupted :
								     CAUSE_icache_remote);
		append_cure(&text, found);
		append_settings(&text, found);
	}
	if (total[CAUSE_harts_spared] + total[CAUSE_icache_spared] > 0)
		append(&text, " policy=%s spared it %.0f more.",
		       pairs_get(&found->settings, "policy"),
		       total[CAUSE_harts_spared] + total[CAUSE_icache_spared]);
	return text;
}

char *diagnose(const struct explanation *found)
{
	bool is_victim = interrupts(&found->senders.total) > 0;
	char *text = NULL;

	if (found->of_receiver)
		return diagnose_receiver(found);

	if (!found->causes.count || !found->origins.count) {
		text = xstrdup(is_victim || found->gap ? "It made no flush." :
			       "Shootdowns do not matter here: there was no flush.");
	} else {
		append_totals(&text, found);
		append_origins(&text, found);
		append_cure(&text, found);
		append_policy(&text, found);
	}
	if (is_victim) {
		append(&text, " Other processes interrupted its harts with ");
		append_received(&text, found);
		append(&text, " See rvtlbctl explain --cpu.");
	}
	if (found->gap)
		append(&text, " %s", found->gap);
	return text;
}

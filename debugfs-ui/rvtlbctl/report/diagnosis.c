// SPDX-License-Identifier: GPL-2.0-only

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "report/diagnosis.h"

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

/* What makes fewer flushes of each origin. */
static const char * const remedies[RVTLB_NR_ORIGINS] = {
	[RVTLB_ORIGIN_COPY_ON_WRITE] =
		"To have fewer, fork less (use posix_spawn), and write new memory before reading it.",
	[RVTLB_ORIGIN_WRITE_ENABLE] =
		"These are first writes after fork, mprotect or writeback: have fewer of those.",
	[RVTLB_ORIGIN_UNMAP] =
		"To have fewer, let the allocator keep freed memory (MALLOC_TRIM_THRESHOLD_).",
	[RVTLB_ORIGIN_PROTECT] = "To have fewer, change protection for larger ranges at a time.",
	[RVTLB_ORIGIN_REMAP] = "To have fewer, reserve buffers at their final size.",
	[RVTLB_ORIGIN_FORK] = "To have fewer, start programs with posix_spawn or vfork.",
	[RVTLB_ORIGIN_RECLAIM] = "To have fewer, give it more memory, or use policy=batched.",
	[RVTLB_ORIGIN_MIGRATION] =
		"To have fewer, lower vm.compaction_proactiveness, or turn NUMA balancing off.",
	[RVTLB_ORIGIN_KERNEL] = "These come from vfree: end fewer threads or BPF programs.",
	[RVTLB_ORIGIN_NEW_CODE] = "To have fewer, keep programs in the page cache, unchanged.",
	[RVTLB_ORIGIN_CODE_SYNC] = "To have fewer, have the JIT publish more code with each call.",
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

static bool fence_i_matters(const struct explanation *found)
{
	double calls = found->causes.total.of[CAUSE_icache_remote];

	return calls >= ENOUGH && calls / found->seconds >= OFTEN;
}

bool shootdowns_matter(const struct explanation *found)
{
	return flushes_matter(found) || fence_i_matters(found);
}

char *describe_mapping(const struct cause *mapping)
{
	const char *of = *mapping->name ? " of " : "";
	double kib = (double)mapping->size / 1024;
	char *text;

	if (mapping->mapping == RVTLB_MAPPING_UNMAPPED)
		return xstrdup("ranges that were being unmapped");
	if (mapping->mapping == RVTLB_MAPPING_FILE)
		text = xasprintf("file %s", mapping->name);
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
	       matter || time_share(found) >= COSTLY ? "Flushes" :
							"Shootdowns do not matter here: flushes",
	       harts, plural(harts));
	if (flushes_matter(found))
		append(text, " (%.0f a second)", harts / found->seconds);
	append(text, ", and took %.1f%% of one hart's time.", time_share(found));
	if (fence_i_matters(found))
		append(text, " There were %.0f remote fence.i (%.0f a second).",
		       total[CAUSE_icache_remote], total[CAUSE_icache_remote] / found->seconds);

	if (!matter && time_share(found) >= COSTLY) {
		if (total[CAUSE_requests] >= ENOUGH &&
		    2 * total[CAUSE_remote] < total[CAUSE_requests])
			append(text, " Most stayed on their own hart: see rvtlbctl tune.");
		else
			append(text, " That is too few to judge by: count for longer.");
	}
	if (!matter && total[CAUSE_harts_spared] >= ENOUGH)
		append(text, " Without policy=%s they would have interrupted %.0f more.",
		       pairs_get(&found->settings, "policy"), total[CAUSE_harts_spared]);
}

static void append_origin(char **text, const struct explanation *found)
{
	const struct cause *top = found->origins.at, *mapping = found->mappings.at;
	bool is_code = top->of[CAUSE_requests] == 0;
	enum cause_count count = is_code ? CAUSE_icache_remote : CAUSE_requests;
	char *place;

	if (top->of[count] == 0)
		return;
	append(text, " The top origin is %s, with %.0f of the %.0f %s", top->name, top->of[count],
	       found->origins.total.of[count], is_code ? "remote fence.i" : "requests");
	if (found->mappings.count) {
		place = describe_mapping(mapping);
		append(text, "; %.0f of those fell in %s", mapping->of[count], place);
		free(place);
	}
	append(text, ".");
}

static const char *remedy(const struct explanation *found)
{
	const struct cause *top = found->origins.at, *mapping = found->mappings.at;

	if (top->origin == RVTLB_ORIGIN_COPY_ON_WRITE && found->mappings.count &&
	    mapping->mapping == RVTLB_MAPPING_FILE)
		return "To have fewer, find what writes to that file's pages: relocation?";
	return remedies[top->origin];
}

static const struct reason *main_reason(const struct cause *total)
{
	const struct reason *most = reasons;

	for (const struct reason *each = reasons; each->words; each++)
		if (total->of[each->count] > total->of[most->count])
			most = each;
	return most;
}

static void append_policy(char **text, const struct explanation *found)
{
	const struct cause *total = &found->causes.total;
	bool defers_fence_i = found->defers &&
			      !strcmp(pairs_get(&found->settings, "icache"), "lazy");

	if (fence_i_matters(found) && !defers_fence_i)
		append(text, " For the fence.i, try rvtlbctl ab stock lazy,icache=lazy.");
	if (!flushes_matter(found))
		return;

	if (!found->defers && deferred_share(total) >= 25)
		append(text, " lazy would spare %.0f%% of the harts: %s.", deferred_share(total),
		       "compare stock and lazy with rvtlbctl ab");
	else
		append(text, " No policy can spare %s, which %s: only fewer flushes would help.",
		       found->defers ? "the harts that are left" : "most of the harts",
		       main_reason(total)->words);
}

char *diagnose(const struct explanation *found)
{
	char *text = NULL;

	if (!found->causes.count || !found->origins.count)
		return xstrdup("Shootdowns do not matter here: there was no flush.");

	append_totals(&text, found);
	append_origin(&text, found);
	if (shootdowns_matter(found) && remedy(found))
		append(&text, " %s", remedy(found));
	append_policy(&text, found);
	return text;
}

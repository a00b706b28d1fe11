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
	[RVTLB_ORIGIN_NEW_CODE] = "To have fewer, keep programs in the page cache, unchanged.",
	[RVTLB_ORIGIN_CODE_SYNC] = "To have fewer, have the JIT publish more code with each call.",
};

/* The same for the origin "kernel", by its caller. The list ends with a row that has none. */
static const struct kernel_remedy {
	const char *caller, *words;
} kernel_remedies[] = {
	{ "module", "To have fewer, load modules once, and leave them loaded." },
	{ "BPF", "To have fewer, load and free fewer BPF programs and seccomp filters." },
	{ "text-patch", "These patch the running kernel: switch no tracer, probe or static key." },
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

static bool fence_i_matters(const struct explanation *found)
{
	double calls = found->causes.total.of[CAUSE_icache_remote];

	return calls >= ENOUGH && calls / found->seconds >= OFTEN;
}

static double interrupts(const struct cause *cause)
{
	return cause->of[CAUSE_harts_interrupted] + cause->of[CAUSE_icache_remote];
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
	return xasprintf(*origin->detail ? "%s (%s)" : "%s", origin->name, origin->detail);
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
	       matter || time_share(found) >= COSTLY || interrupts(&found->senders.total) > 0 ?
	       "Flushes" : "Shootdowns do not matter here: flushes",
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
	place = describe_origin(top);
	append(text, " The top origin is %s, with %.0f of the %.0f %s", place, top->of[count],
	       found->origins.total.of[count], is_code ? "remote fence.i" : "requests");
	free(place);
	if (found->mappings.count) {
		place = describe_mapping(mapping);
		append(text, "; %.0f of those fell in %s", mapping->of[count], place);
		free(place);
	}
	append(text, ".");
}

static const char *remedy(const struct explanation *found, const struct cause *top)
{
	const struct cause *mapping = found->mappings.at;

	for (const struct kernel_remedy *each = kernel_remedies; each->caller; each++)
		if (!strcmp(top->detail, each->caller))
			return each->words;
	if (top->origin == RVTLB_ORIGIN_COPY_ON_WRITE && top == found->origins.at &&
	    found->mappings.count && mapping->mapping == RVTLB_MAPPING_FILE)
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

static bool is_lazy(const struct explanation *found, const char *knob)
{
	return found->defers && !strcmp(pairs_get(&found->settings, knob), "lazy");
}

static void append_policy(char **text, const struct explanation *found)
{
	const struct cause *total = &found->causes.total;

	if (fence_i_matters(found) && !is_lazy(found, "icache"))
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
static void append_cures(char **text, const struct explanation *found)
{
	const double *total = found->causes.total.of;

	if (total[CAUSE_harts_sparable] > 0)
		append(text, " policy=lazy would have spared it %.0f of the flushes.",
		       total[CAUSE_harts_sparable]);
	if (total[CAUSE_harts_running] > 0)
		append(text, " %.0f were for the process that it was running, and no policy can %s",
		       total[CAUSE_harts_running], "spare it those.");
	if (total[CAUSE_harts_kernel] > 0 && found->defers && !is_lazy(found, "kernel_flushes"))
		append(text, " %.0f were for kernel addresses: set kernel_flushes=lazy.",
		       total[CAUSE_harts_kernel]);
	else if (total[CAUSE_harts_kernel] > 0)
		append(text, " %.0f were for kernel addresses, which lazy spares a CPU only %s",
		       total[CAUSE_harts_kernel],
		       "while it is idle, or is in nohz_full and in user mode.");
	if (total[CAUSE_icache_remote] > 0 && !is_lazy(found, "icache"))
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
		if (remedy(found, top))
			append(&text, " %s", remedy(found, top));
		append_cures(&text, found);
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
		text = xstrdup(is_victim ? "It made no flush." :
					   "Shootdowns do not matter here: there was no flush.");
	} else {
		append_totals(&text, found);
		append_origin(&text, found);
		if (shootdowns_matter(found) && remedy(found, found->origins.at))
			append(&text, " %s", remedy(found, found->origins.at));
		append_policy(&text, found);
	}
	if (is_victim) {
		append(&text, " Other processes interrupted its harts with ");
		append_received(&text, found);
		append(&text, " See rvtlbctl explain --cpu.");
	}
	return text;
}

// SPDX-License-Identifier: GPL-2.0-only

#include <stdlib.h>
#include <string.h>

#include "lib/json.h"
#include "lib/util.h"
#include "machine/platform.h"
#include "report/findings.h"
#include "report/words.h"

#define for_each_tally(each, findings)				\
	for (const struct tally *each = (findings)->tallies;	\
	     each < (findings)->tallies + (findings)->count; each++)

bool findings_are_stale(const struct findings *findings)
{
	for_each_tally(tally, findings)
		if (tally->stale.count)
			return true;
	return false;
}

static int count_skipped(const struct findings *findings, const char *reason)
{
	int count = 0;

	for_each_tally(tally, findings)
		for_each_pair(each, &tally->skipped)
			count += !strcmp(each->value, reason);
	return count;
}

/* What was not tested, with why: each reason for a skip once. */
static struct pairs all_untested(const struct findings *findings)
{
	struct pairs untested = { }, said = { };

	pairs_merge(&untested, &findings->untested);
	for_each_tally(tally, findings) {
		for_each_pair(each, &tally->skipped) {
			int count = count_skipped(findings, each->value);
			char *what;

			if (pairs_get(&said, each->value))
				continue;
			what = xasprintf("\"%s\" under %s", each->name, tally->config.name);
			if (count > 1)
				append(&what, ", and %d more", count - 1);
			pairs_set(&untested, what, each->value);
			pairs_set(&said, each->value, "");
			free(what);
		}
	}
	pairs_free(&said);
	return untested;
}

static void print_tally(const struct tally *tally)
{
	printf("%s: %s: %d cases passed, %zu failed, %zu skipped\n", tally->config.name,
	       tally->stale.count ? "STALE" : tally->passed ? "ok" : "not tested", tally->passed,
	       tally->stale.count, tally->skipped.count);
	for_each_pair(each, &tally->stale)
		printf("  STALE %s%s%s\n", each->name, *each->value ? ": " : "", each->value);
}

static void print_blame(const struct findings *findings)
{
	bool shared_code = false, refault = false, other = false;

	for_each_tally(tally, findings) {
		shared_code |= tally->by_shared_code;
		refault |= tally->by_refault;
		other |= tally->stale.count > tally->kernels_own;
	}
	if (refault)
		puts("In refault, a thread read old data from a page that reclaim had taken.\n"
		     "That fault is the kernel's own, and needs no rvtlb to show.\n"
		     "The policies eager, batched and lazy each cure it.");
	if (shared_code)
		puts("In shared-code, a process ran old code from a file that was rewritten.\n"
		     "That fault is the kernel's own, and needs no rvtlb to show.\n"
		     "The setting policy=lazy,icache=lazy cures it.");
	if (other)
		puts("A hart used a translation after its flush. Do not use those settings here.");
}

void findings_print(const struct findings *findings)
{
	struct pairs untested = all_untested(findings);

	if (untested.count)
		puts("Not tested:");
	for_each_pair(each, &untested) {
		printf("  could not test %s\n", each->name);
		print_folded("", 4, xstrdup(each->value));
	}
	if (untested.count)
		putchar('\n');

	for_each_tally(tally, findings)
		print_tally(tally);
	if (findings_are_stale(findings))
		print_blame(findings);
	else if (untested.count)
		puts("What was tested was not stale, but not all was: see above.");
	else
		puts("Nothing was stale.");
	if (platform_is_emulated())
		puts("An emulator hides a wrong address, stride or ASID; a board would not.");
	pairs_free(&untested);
}

void findings_json(const struct findings *findings)
{
	struct pairs untested = all_untested(findings);

	json_begin();
	platform_json();
	json_pairs("untested", &untested);
	json_array("results");
	for_each_tally(tally, findings) {
		json_object(NULL);
		json_string("config", tally->config.name);
		json_pairs("settings", &tally->config.settings);
		json_count("passed", tally->passed);
		json_pairs("stale", &tally->stale);
		json_count("stale_by_kernel", tally->kernels_own);
		json_pairs("skipped", &tally->skipped);
		json_close();
	}
	json_close();
	json_bool("stale", findings_are_stale(findings));
	json_end();
	pairs_free(&untested);
}

// SPDX-License-Identifier: GPL-2.0-only
/* What "verify" has found, and first of all what it could not test. */

#include <stdlib.h>
#include <string.h>

#include "lib/json.h"
#include "lib/util.h"
#include "machine/platform.h"
#include "report/report.h"
#include "report/words.h"

static int count_skipped(const struct verification *found, const char *reason)
{
	int count = 0;

	for_each_tally(tally, found)
		for_each_pair(each, &tally->skipped)
			count += !strcmp(each->value, reason);
	return count;
}

/* What was not tested, with why: each reason for a skip once. */
static struct pairs all_untested(const struct verification *found)
{
	struct pairs untested = { }, said = { };

	pairs_merge(&untested, &found->untested);
	for_each_tally(tally, found) {
		for_each_pair(each, &tally->skipped) {
			int count = count_skipped(found, each->value);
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

static void print_tally(FILE *out, const struct tally *tally)
{
	fprintf(out, "%s: %s: %d cases passed, %zu failed, %zu skipped\n", tally->config.name,
		tally->stale.count ? "STALE" : tally->passed ? "ok" : "not tested", tally->passed,
		tally->stale.count, tally->skipped.count);
	for_each_pair(each, &tally->stale)
		fprintf(out, "  STALE %s%s%s\n", each->name, *each->value ? ": " : "", each->value);
}

static void print_blame(FILE *out, const struct verification *found)
{
	bool shared_code = false, refault = false, other = false;

	for_each_tally(tally, found) {
		shared_code |= tally->by_shared_code;
		refault |= tally->by_refault;
		other |= is_stale_by_rvtlb(tally);
	}
	if (refault)
		fputs("In refault, a thread read old data from a page that reclaim had taken.\n"
		      "That fault is the kernel's own, and needs no rvtlb to show.\n"
		      "The policies eager, batched and lazy each cure it.\n", out);
	if (shared_code)
		fputs("In shared-code, a process ran old code from a file that was rewritten.\n"
		      "That fault is the kernel's own, and needs no rvtlb to show.\n"
		      "The setting policy=lazy,icache=lazy cures it.\n", out);
	if (other)
		fprintf(out, "A hart used a translation after its flush. %s\n",
			"Do not use those settings here.");
}

static void print_verification(FILE *out, const struct verification *found)
{
	struct pairs untested = all_untested(found);

	if (untested.count)
		fputs("Not tested:\n", out);
	for_each_pair(each, &untested) {
		fprintf(out, "  could not test %s\n", each->name);
		print_folded(out, "", 4, xstrdup(each->value));
	}
	if (untested.count)
		fputc('\n', out);

	for_each_tally(tally, found)
		print_tally(out, tally);
	if (verification_is_stale(found))
		print_blame(out, found);
	else if (untested.count)
		fputs("What was tested was not stale, but not all was: see above.\n", out);
	else
		fputs("Nothing was stale.\n", out);
	if (platform_is_emulated())
		fputs("An emulator hides a wrong address, stride or ASID; a board would not.\n",
		      out);
	pairs_free(&untested);
}

static void json_verification(FILE *out, const struct verification *found)
{
	struct pairs untested = all_untested(found);

	json_begin(out);
	platform_json();
	json_pairs("untested", &untested);
	json_array("results");
	for_each_tally(tally, found) {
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
	json_bool("stale", verification_is_stale(found));
	json_end();
	pairs_free(&untested);
}

void report_verification(FILE *out, const struct verification *found, bool json)
{
	(json ? json_verification : print_verification)(out, found);
}

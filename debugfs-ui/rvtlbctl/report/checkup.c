// SPDX-License-Identifier: GPL-2.0-only
/* What "doctor" has found. */

#include "lib/json.h"
#include "machine/platform.h"
#include "report/report.h"
#include "report/words.h"

#define for_each_check(each, checkup)				\
	for (const struct check *each = (checkup)->checks;	\
	     each < (checkup)->checks + (checkup)->count; each++)

static void print_checks(FILE *out, const struct checkup *checkup)
{
	for_each_check(each, checkup) {
		fprintf(out, "%-7s %-16s %s%s", each->kind, each->name,
			each->reason ? "no: " : each->unknown ? "unknown: " : "yes",
			each->reason ?: each->unknown ?: "");
		if (each->choice)
			fprintf(out, " (%s)", each->choice);
		fputc('\n', out);
	}
}

static void json_checks(FILE *out, const struct checkup *checkup)
{
	json_begin(out);
	platform_json();
	json_array("checks");
	for_each_check(each, checkup) {
		json_object(NULL);
		json_string("kind", each->kind);
		json_string("name", each->name);
		json_bool("works", !each->reason);
		json_string("reason", each->reason);
		if (each->unknown)
			json_string("unknown", each->unknown);
		if (each->choice)
			json_string("choice", each->choice);
		json_close();
	}
	json_close();
	json_end();
}

void report_checkup(FILE *out, const struct checkup *checkup, bool json)
{
	(json ? json_checks : print_checks)(out, checkup);
}

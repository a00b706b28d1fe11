// SPDX-License-Identifier: GPL-2.0-only
/* What "costs" has measured. */

#include <string.h>

#include "lib/json.h"
#include "machine/platform.h"
#include "report/report.h"
#include "report/words.h"

static struct estimate cost_of(const struct cost *costs, const char *name)
{
	while (strcmp(costs->name, name) != 0)
		costs++;
	return costs->nanoseconds;
}

static void print_costs(FILE *out, const struct cost *costs)
{
	struct estimate fence = cost_of(costs, "address"), refill = cost_of(costs, "refill");

	fprintf(out, "%-40s %10s  %s\n", "primitive", "ns", "95% CI");
	for (const struct cost *cost = costs; cost->name; cost++) {
		struct estimate ns = as_time(cost->nanoseconds);
		int decimals = ns.value < 1000;

		if (*cost->unsupported)
			fprintf(out, "%-40s %10s  %s\n", cost->words, "-", cost->unsupported);
		else
			fprintf(out, "%-40s %10.*f  %.*f to %.*f\n", cost->words, decimals,
				ns.value, decimals, ns.low, decimals, ns.high);
	}

	fputc('\n', out);
	if (fence.low > 0 && refill.low > 0)
		fprintf(out, "Each entry that a full flush loses costs as much as %.2g %s.\n",
			refill.value / fence.value, "fences by address");
	fputs("A remote flush is of one page, and its cost is the sender's wait.\n", out);
	if (platform_is_emulated())
		fputs(EMULATOR_NOTE "\n", out);
}

static void json_costs(FILE *out, const struct cost *costs)
{
	json_begin(out);
	platform_json();
	json_array("costs");
	for (const struct cost *cost = costs; cost->name; cost++) {
		json_object(NULL);
		json_string("name", cost->name);
		json_estimate("ns", as_time(cost->nanoseconds));
		json_string("unsupported", *cost->unsupported ? cost->unsupported : NULL);
		json_close();
	}
	json_close();
	json_end();
}

void report_costs(FILE *out, const struct cost *costs, bool json)
{
	(json ? json_costs : print_costs)(out, costs);
}

// SPDX-License-Identifier: GPL-2.0-only
/* costs: what each fence and each transport costs on this machine. */

#include <stdlib.h>
#include <string.h>

#include "cmd/commands.h"
#include "lib/json.h"
#include "lib/util.h"
#include "machine/platform.h"
#include "measure/costs.h"
#include "report/recommendation.h"
#include "sys/journal.h"

static struct estimate cost_of(const struct cost *costs, const char *name)
{
	while (strcmp(costs->name, name) != 0)
		costs++;
	return costs->nanoseconds;
}

static void print_costs(const struct cost *costs)
{
	struct estimate fence = cost_of(costs, "address"), refill = cost_of(costs, "refill");

	for_each_pair(fact, platform())
		printf("%-9s %s\n", fact->name, fact->value);
	printf("\n%-40s %10s  %s\n", "primitive", "ns", "95% CI");
	for (const struct cost *cost = costs; cost->name; cost++) {
		struct estimate ns = cost->nanoseconds;
		int decimals = ns.value < 1000;

		if (*cost->unsupported)
			printf("%-40s %10s  %s\n", cost->words, "-", cost->unsupported);
		else
			printf("%-40s %10.*f  %.*f to %.*f\n", cost->words, decimals, ns.value,
			       decimals, ns.low, decimals, ns.high);
	}

	putchar('\n');
	if (fence.low > 0 && refill.low > 0)
		printf("Each entry that a full flush loses costs as much as %.2g %s.\n",
		       refill.value / fence.value, "fences by address");
	puts("A remote flush is of one page, and its cost is the sender's wait.");
	if (platform_is_emulated())
		puts(EMULATOR_NOTE);
}

static void json_costs(const struct cost *costs)
{
	json_begin();
	platform_json();
	json_array("costs");
	for (const struct cost *cost = costs; cost->name; cost++) {
		json_object(NULL);
		json_string("name", cost->name);
		json_estimate("ns", cost->nanoseconds);
		json_string("unsupported", *cost->unsupported ? cost->unsupported : NULL);
		json_close();
	}
	json_close();
	json_end();
}

void cmd_costs(const struct options *options)
{
	if (options->rounds == 1)
		die_usage("costs needs --rounds of 2 or more for an interval");
	lock_machine();
	(options->json ? json_costs : print_costs)(costs_measure(options->rounds ?: DEFAULT_ROUNDS,
								 options->deadline));
}

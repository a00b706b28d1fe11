// SPDX-License-Identifier: GPL-2.0-only
/* costs: what each fence and each transport costs on this machine. */

#include "cmd/commands.h"
#include "lib/util.h"
#include "report/report.h"
#include "report/words.h"
#include "sys/journal.h"

void cmd_costs(const struct options *options)
{
	const struct cost *costs;

	if (options->rounds == 1)
		die_usage("costs needs --rounds of 2 or more for an interval");
	lock_machine();
	costs = costs_measure(options->rounds ?: DEFAULT_ROUNDS, 0);
	if (!options->json)
		print_platform(stdout);
	report_costs(stdout, costs, options->json);
}

// SPDX-License-Identifier: GPL-2.0-only
/* doctor: what will work here, with no module loaded. */

#include <stdlib.h>

#include "cmd/commands.h"
#include "report/report.h"
#include "report/words.h"

void cmd_doctor(const struct options *options)
{
	struct checkup checkup = check_machine();

	if (!options->json)
		print_platform(stdout);
	report_checkup(stdout, &checkup, options->json);
	if (checkup.no_insmod)
		exit(EXIT_FAILURE);
}

// SPDX-License-Identifier: GPL-2.0-only
/* verify: the search for stale translations, under each CONFIG or all that can be recommended. */

#include <stdlib.h>

#include "cmd/commands.h"
#include "lib/util.h"
#include "report/report.h"
#include "sys/journal.h"

void cmd_verify(const struct options *options)
{
	static struct verification found;
	bool all_tested = true;
	struct pairs start;

	lock_machine();
	start = config_start(options->words, options->nr_words);
	notice("verify switches the whole machine's flush policy while it runs");
	found = verify(options->words, options->nr_words, &start, options->rounds);
	pairs_free(&start);

	report_verification(stdout, &found, options->json);
	for_each_tally(tally, &found)
		all_tested &= tally->passed > 0;
	if (verification_is_stale(&found) || !all_tested)
		exit(EXIT_FAILURE);
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: judge
 *
 * Print the judge's reports since the last call, and its counts since boot.
 * The exit status is 1 if there was a report, and 2 if this machine has no judge.
 */

#include <inttypes.h>
#include <stdio.h>

#include "lib/util.h"
#include "plugin/marks.h"

int main(void)
{
	static struct answer answer;
	struct counts total = { };
	bool reported = false;

	do {
		set_mark(MARK_REPORT, &answer);
		fputs(answer.report, stdout);
		reported |= *answer.report;
	} while (*answer.report);

	if (!answer.nr_harts || answer.entries) {
		fputs("judge: this machine has none; boot with MACHINE=judge\n", stderr);
		return 2;
	}

	for (uint32_t hart = 0; hart < answer.nr_harts; hart++)
		add_counts(&total, &answer.harts[hart]);
	printf("accesses=%" PRIu64 " in_flight=%" PRIu64 " evictions=%" PRIu64 " reports=%" PRIu64
	       "\n", total.accesses, total.in_flight, total.evictions, total.reports);
	return reported;
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: stale [-k] [ROUNDS [CASE]]
 *
 * The search of "rvtlbctl verify", with a line for each case. It needs no
 * module and takes no lock, so the settings can change under it. CASE is how
 * the names of the cases to try start.
 *
 * With -k the kernel's own batch may be at work, so old data after a refault is "excused".
 */

#include <stdio.h>
#include <string.h>

#include "lib/util.h"
#include "plugin/marks.h"
#include "stale/trial.h"

static bool excuses_refaults, failed;

static void print_outcome(const struct outcome *outcome, int done, int total)
{
	bool excused = excuses_refaults && outcome->like == REFAULT_BUG;

	(void)done;
	(void)total;
	failed |= outcome->stale && !excused;
	printf("%s %s%s%s\n",
	       excused ? "excused" : outcome->stale ? "STALE" : *outcome->remark ? "skipped" : "ok",
	       outcome->name, *outcome->remark ? ": " : "", outcome->remark);
}

int main(int argc, char **argv)
{
	static struct answer plugin;
	struct search search = { .threshold = 64, .report = print_outcome };

	excuses_refaults = argc > 1 && !strcmp(argv[1], "-k");
	argc -= excuses_refaults;
	argv += excuses_refaults;
	search.rounds = argc > 1 ? parse_number("ROUNDS", argv[1], 1, 1000000) : 1;
	search.only = argc > 2 ? argv[2] : NULL;

	/* QEMU drops its TLB for another process, so only the judge needs a displaced witness. */
	set_mark(MARK_COUNTS, &plugin);
	search.nr_witnesses = plugin.nr_harts ? NR_WITNESSES : DISPLACED;
	find_stale(&search);
	return failed;
}

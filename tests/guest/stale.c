// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: stale [ROUNDS [CASE]]
 *
 * The search of "rvtlbctl verify", with a line for each case. It needs no
 * module and takes no lock, so the settings can change under it. CASE is how
 * the names of the cases to try start.
 */

#include <stdio.h>

#include "lib/util.h"
#include "plugin/marks.h"
#include "stale/trial.h"

static void print_outcome(const struct outcome *outcome, int done, int total)
{
	(void)done;
	(void)total;
	printf("%s %s%s%s\n", outcome->stale ? "STALE" : *outcome->remark ? "skipped" : "ok",
	       outcome->name, *outcome->remark ? ": " : "", outcome->remark);
}

int main(int argc, char **argv)
{
	static struct answer plugin;
	struct search search = {
		.rounds = argc > 1 ? parse_number("ROUNDS", argv[1], 1, 1000000) : 1,
		.threshold = 64,
		.report = print_outcome,
		.only = argc > 2 ? argv[2] : NULL,
	};

	/* QEMU drops its TLB for another process, so only the judge needs a displaced witness. */
	set_mark(MARK_COUNTS, &plugin);
	search.nr_witnesses = plugin.nr_harts ? NR_WITNESSES : DISPLACED;
	return find_stale(&search);
}

/* SPDX-License-Identifier: GPL-2.0-only */
/* The search of "tune WORK", one change at a time. Pure: its caller does the measuring. */
#ifndef RVTLBCTL_CLIMB_H
#define RVTLBCTL_CLIMB_H

#include <stdbool.h>

#include "lib/pairs.h"
#include "math/statistics.h"

#define CLIMB_ROUNDS	12

/* A change that won its race, and how it did in fresh rounds. */
struct step {
	char *from;
	const struct pair *change;
	struct estimate speedup;	/* of the first row */
	bool taken;
};

/* Settings are given by how they differ from the defaults. */
struct climb {
	const struct pair *changes;	/* a knob may have several */
	int nr_changes;
	int rounds, nr_rows;
	double margin;

	/* Whether @change can be made to @from, and would do anything. */
	bool (*applies)(const struct pairs *from, const struct pair *change);

	/*
	 * Measure @count settings in interleaved rounds. Returns their speeds, for us to free,
	 * at [(row * count + nth) * rounds + round].
	 */
	double *(*measure)(const struct pairs *settings, int count, int rounds);

	struct pairs best;	/* where to start, and afterwards where it ended */
	struct step *steps;
	int nr_steps;
};

/*
 * Search, and then compare @baseline with the best in fresh rounds: that is the last call of
 * measure(). Returns whether the best is faster in the first row, and slower in none.
 */
bool climb_run(struct climb *climb, const struct pairs *baseline);

/* Free the best and the steps. */
void climb_free(struct climb *climb);

#endif

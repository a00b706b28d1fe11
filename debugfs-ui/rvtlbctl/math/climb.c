// SPDX-License-Identifier: GPL-2.0-only
/*
 * All single changes to the best so far race, and after each heat the slower half drops out.
 * A race always has a winner, and flatters it. So only fresh rounds decide whether it is taken.
 */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "math/climb.h"

struct entrant {
	const struct pair *change;
	double score;		/* the sum of its speeds' logarithms */
};

static struct pairs changed(const struct pairs *from, const struct pair *change)
{
	struct pairs to = { };

	pairs_merge(&to, from);
	pairs_set(&to, change->name, change->value);
	return to;
}

static int by_score(const void *a, const void *b)
{
	double x = ((const struct entrant *)a)->score, y = ((const struct entrant *)b)->score;

	return (x < y) - (x > y);
}

/* Those who are left have all run the same rounds, so drift adds the same to each score. */
static void run_heat(const struct climb *climb, struct entrant *entrants, int count, int rounds)
{
	struct pairs *settings = xcalloc(count, sizeof(*settings));
	double *speeds;

	for (int i = 0; i < count; i++)
		settings[i] = changed(&climb->best, entrants[i].change);
	speeds = climb->measure(settings, count, rounds);
	for (int i = 0; i < count; i++) {
		for (int round = 0; round < rounds; round++)
			entrants[i].score += log(speeds[i * rounds + round]);
		pairs_free(&settings[i]);
	}
	qsort(entrants, count, sizeof(*entrants), by_score);
	free(speeds);
	free(settings);
}

/* A change has one chance in fresh rounds, and a knob is changed once. */
static bool is_settled(const struct climb *climb, const struct pair *change)
{
	for (const struct step *step = climb->steps; step < climb->steps + climb->nr_steps; step++)
		if (step->taken ? !strcmp(step->change->name, change->name) :
				  step->change == change)
			return true;
	return false;
}

/* Returns the winner, or NULL if there is nothing left to try. */
static const struct pair *race(const struct climb *climb)
{
	struct entrant *entrants = xcalloc(climb->nr_changes, sizeof(*entrants));
	int count = 0, rounds = (climb->rounds + 2) / 3;
	const struct pair *winner;

	for (const struct pair *change = climb->changes;
	     change < climb->changes + climb->nr_changes; change++)
		if (!is_settled(climb, change) && climb->applies(&climb->best, change))
			entrants[count++].change = change;

	for (; count > 1; count = (count + 1) / 2)
		run_heat(climb, entrants, count, count > 3 ? rounds : 2 * rounds);
	winner = entrants->change;
	free(entrants);
	return winner;
}

/* Returns whether @to is faster in the first row, and slower in none. */
static bool confirm(const struct climb *climb, const struct pairs *from, const struct pairs *to,
		    struct estimate *first)
{
	int rounds = 2 * climb->rounds;
	double *speeds = climb->measure((struct pairs []) { *from, *to }, 2, rounds);
	bool harms = false;

	for (int row = climb->nr_rows; row--;) {
		const double *old = &speeds[2L * row * rounds];

		*first = estimate_ratio(old + rounds, old, rounds, climb->nr_rows);
		harms |= judge(*first, climb->margin) == SLOWER;
	}
	free(speeds);
	return !harms && judge(*first, climb->margin) == FASTER;
}

/* Returns whether to go on: also after a change that was faster, but harmed another row. */
static bool take_step(struct climb *climb, const struct pair *change)
{
	struct step step = { .from = pairs_format(&climb->best), .change = change };
	struct pairs to = changed(&climb->best, change);

	step.taken = confirm(climb, &climb->best, &to, &step.speedup);
	if (step.taken)
		pairs_set(&climb->best, change->name, change->value);
	pairs_free(&to);

	climb->steps = xgrow(climb->steps, climb->nr_steps + 1, sizeof(step));
	climb->steps[climb->nr_steps++] = step;
	return judge(step.speedup, climb->margin) == FASTER;
}

bool climb_run(struct climb *climb, const struct pairs *baseline)
{
	const struct pair *change;
	struct estimate speedup = { };

	do
		change = race(climb);
	while (change && take_step(climb, change));
	return confirm(climb, baseline, &climb->best, &speedup);
}

void climb_free(struct climb *climb)
{
	for (int i = 0; i < climb->nr_steps; i++)
		free(climb->steps[i].from);
	free(climb->steps);
	pairs_free(&climb->best);
}

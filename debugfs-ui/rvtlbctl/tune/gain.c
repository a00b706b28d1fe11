// SPDX-License-Identifier: GPL-2.0-only

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "tune/gain.h"

#define SHOWN_COUNTS	3
#define HEAVY		0.8	/* a speedup that no gain on other work makes up for */
#define NARROW		0.05	/* an interval within this of 1 shows that there is no gain */

#define for_each_second(each, all)				\
	for (const struct result *each = (all)->results + 1;	\
	     each < (all)->results + (all)->nr_results; each += 2)

/* Takes @item. */
static void add_to_list(char *list, size_t size, char *item)
{
	size_t used = strlen(list);

	snprintf(list + used, size - used, "%s%s", used ? ", " : "", item);
	free(item);
}

static double calls_saved(const struct result *result)
{
	return result_remote_calls(result - 1) - result_remote_calls(result);
}

static void list_counts(struct gain *gain, const struct comparison *all)
{
	double limit = INFINITY;

	for (int i = 0; i < SHOWN_COUNTS; i++) {
		const struct result *top = NULL;

		for_each_second(result, all)
			if (calls_saved(result) < limit &&
			    calls_saved(result) > (top ? calls_saved(top) : 0.5))
				top = result;
		if (!top)
			return;
		limit = calls_saved(top);
		add_to_list(gain->counts, sizeof(gain->counts),
			    xasprintf("%s %.0f to %.0f", top->workload->name,
				      result_remote_calls(top - 1), result_remote_calls(top)));
	}
}

/* A half weighs as much as a double. Each round gives one such mean, so it has an interval too. */
static struct estimate overall_speedup(const struct comparison *all)
{
	double *logs = xcalloc(all->rounds, sizeof(*logs));
	struct estimate mean;

	for (int round = 0; round < all->rounds; round++)
		for_each_second(result, all)
			logs[round] += log(result_round_speedup(all, result, round)) /
				       all->nr_workloads;
	mean = estimate_mean(logs, all->rounds, 1);
	free(logs);
	return (struct estimate) { exp(mean.value), exp(mean.low), exp(mean.high) };
}

struct gain gain_of(const struct comparison *all)
{
	struct gain gain = {
		.workloads = all->nr_workloads, .rounds = all->rounds, .worst = 1,
		.overall = overall_speedup(all),
	};

	for_each_second(result, all) {
		double before = result_harts_interrupted(result - 1);
		bool is_loss = result->verdict == SLOWER;

		gain.counted += !isnan(before);
		gain.quieter += before >= 1 && result_harts_interrupted(result) <= before / 2;
		if (is_loss)
			gain.worst = fmin(gain.worst, result->speedup.value);
		gain.too_wide += is_too_wide(result->speedup);
		if (is_loss || result->verdict == FASTER || result->speedup.value < HEAVY)
			add_to_list(is_loss ? gain.losses :
				    result->verdict == FASTER ? gain.gains : gain.doubts,
				    sizeof(gain.gains),
				    xasprintf("%s %.2f", result->workload->name,
					      result->speedup.value));
	}
	list_counts(&gain, all);
	return gain;
}

enum gain_verdict gain_verdict(const struct gain *gain)
{
	if (gain->worst < HEAVY)
		return HEAVY_LOSS;
	if (2 * gain->too_wide > gain->workloads)
		return TOO_LITTLE_DATA;
	if (gain->overall.low > 1)
		return WORTH_IT;
	return gain->overall.high <= 1 + NARROW ? NO_GAIN : TOO_LITTLE_DATA;
}

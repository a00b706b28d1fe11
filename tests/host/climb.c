// SPDX-License-Identifier: GPL-2.0-only
/* The search of "tune WORK" on simulated work, with drift and heavy tails, at its own rounds. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "math/climb.h"
#include "noise.h"

#define RUNS	400

static const struct pair changes[] = {
	{ "threshold", "0" }, { "threshold", "8" }, { "threshold", "32" }, { "threshold", "128" },
	{ "threshold", "511" }, { "batch", "tracked" }, { "fence", "sfence" },
	{ "transport", "ipi" }, { "fault_threshold", "same" }, { "icache", "lazy" },
	{ "park", "on" }, { "park", "off" }, { "policy", "eager" }, { "policy", "batched" },
};

/* Each planted word that a setting has makes the first row faster by the gain. */
static struct world {
	const char *planted;
	double gain, noise;
	const char *harmful;	/* this word makes a second row slower by as much */
} world;

static long samples;

static bool applies(const struct pairs *from, const struct pair *change)
{
	return !has_word("icache park", change->name) || !strcmp(pairs_get(from, "policy"), "lazy");
}

static int count_words(const struct pairs *settings, const char *words)
{
	int count = 0;

	for_each_pair(knob, settings) {
		char *word = xasprintf("%s=%s", knob->name, knob->value);

		count += has_word(words, word);
		free(word);
	}
	return count;
}

static double *measure(const struct pairs *settings, int count, int rounds)
{
	double *speeds = xcalloc(2L * count * rounds, sizeof(*speeds)), drift = 0;

	for (int i = 0; i < count * rounds; i++) {
		int round = i / count, nth = config_in_turn(round, i % count, count);
		int gains[] = {
			count_words(&settings[nth], world.planted),
			-count_words(&settings[nth], world.harmful ?: ""),
		};

		drift += world.noise / 10 * gaussian();
		for (int row = 0; row < 2; row++)
			speeds[(row * count + nth) * rounds + round] =
				pow(1 + world.gain, gains[row]) *
				exp(drift + world.noise * heavy_tailed());
	}
	samples += (long)count * rounds;
	return speeds;
}

/* The share of runs that recommend exactly @wanted, or with NULL anything. */
static double share_recommending(const char *wanted)
{
	struct pairs stock = { }, right = { };
	int hits = 0;

	samples = 0;
	pairs_parse(&stock, "stock", "policy");
	pairs_parse(&right, wanted ?: "", "policy");
	for (int run = 0; run < RUNS; run++) {
		struct climb climb = {
			.changes = changes, .nr_changes = ARRAY_SIZE(changes),
			.rounds = CLIMB_ROUNDS, .nr_rows = world.harmful ? 2 : 1,
			.applies = applies, .measure = measure,
		};

		pairs_parse(&climb.best, "lazy", "policy");
		hits += climb_run(&climb, &stock) &&
			(!wanted || (climb.best.count == right.count &&
				     count_words(&climb.best, wanted) == (int)right.count));
		climb_free(&climb);
	}
	printf("# %s at %g%% gain and %g%% noise: %d of %d, in %ld samples each\n",
	       wanted ?: "anything", 100 * world.gain, 100 * world.noise, hits, RUNS,
	       samples / RUNS);
	return (double)hits / RUNS;
}

static void it_finds_a_planted_setting(void)
{
	static const char * const planted[] = {
		"policy=lazy", "policy=eager", "policy=lazy icache=lazy",
		"policy=batched threshold=8", "policy=lazy threshold=511 transport=ipi",
	};

	for (size_t i = 0; i < ARRAY_SIZE(planted); i++) {
		world = (struct world) { planted[i], 0.1, 0.05, NULL };
		check(share_recommending(planted[i]) >= 0.8);
		world = (struct world) { planted[i], 0.2, 0.1, NULL };
		check(share_recommending(planted[i]) >= 0.8);
	}
}

static void it_recommends_nothing_where_all_are_equal(void)
{
	world = (struct world) { "", 0, 0.1, NULL };
	check(share_recommending(NULL) <= 0.05);
	world = (struct world) { "policy=stock", 0.05, 0.05, NULL };
	check(share_recommending(NULL) == 0);
}

static void it_takes_nothing_that_harms_another_figure(void)
{
	world = (struct world) { "policy=lazy threshold=0 icache=lazy", 0.1, 0.05, "threshold=0" };
	check(share_recommending("policy=lazy icache=lazy") >= 0.8);
}

int main(void)
{
	static const struct test tests[] = {
		TEST(it_finds_a_planted_setting),
		TEST(it_recommends_nothing_where_all_are_equal),
		TEST(it_takes_nothing_that_harms_another_figure),
	};

	return ktap_run(tests, ARRAY_SIZE(tests));
}

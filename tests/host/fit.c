// SPDX-License-Identifier: GPL-2.0-only
/* What tune makes of synthetic costs, at its own sizes and rounds, with 5% of noise. */

#include <stdbool.h>
#include <stdio.h>

#include "lib/util.h"
#include "math/fit.h"
#include "noise.h"

#define MACHINES	200	/* simulated, for each planted answer */
#define ROUNDS		12
#define REACH_ROUNDS	3
#define REACH_SIZES	41

static const double sizes[] = { 1, 2, 4, 8, 16, 32, 64, 128, 256, 480 };

static double noisy(double cost)
{
	return cost * exp(0.05 * heavy_tailed());
}

/* In nanoseconds: two system calls, and some work for each page besides its fence. */
static double crossover(double per_page, double whole_flush)
{
	double by_address[ARRAY_SIZE(sizes) * ROUNDS], whole[ARRAY_SIZE(sizes) * ROUNDS];

	for (size_t i = 0; i < ARRAY_SIZE(whole); i++) {
		double pages = sizes[i / ROUNDS], rest = 3000 + 20 * pages;

		by_address[i] = noisy(rest + per_page * pages);
		whole[i] = noisy(rest + whole_flush);
	}
	return fit_crossover(&(struct curve) { sizes, ARRAY_SIZE(sizes), ROUNDS }, by_address,
			     whole).pages;
}

static double reach(double entries, double miss_cost, bool evicts_oldest)
{
	double pages[REACH_SIZES], costs[REACH_SIZES * REACH_ROUNDS];

	for (int i = 0; i < REACH_SIZES; i++) {
		double misses;

		pages[i] = round(8 * exp2(i / 4.0));
		misses = pages[i] <= entries ? 0 : evicts_oldest ? 1 : 1 - entries / pages[i];
		for (int round = 0; round < REACH_ROUNDS; round++)
			costs[i * REACH_ROUNDS + round] = noisy(4 + miss_cost * misses);
	}
	return fit_reach(&(struct curve) { pages, REACH_SIZES, REACH_ROUNDS }, costs);
}

static bool is_within_a_fifth(double found, double planted)
{
	return fabs(found / planted - 1) <= 0.2;
}

static void expect_nearly_all(int hits, double planted)
{
	printf("# %g: right on %d of %d\n", planted, hits, MACHINES);
	check(hits >= MACHINES * 95 / 100);
}

static void a_planted_crossover_is_found(void)
{
	static const double planted[] = { 12, 40, 100, 300 };

	for (size_t i = 0; i < ARRAY_SIZE(planted); i++) {
		int hits = 0;

		for (int machine = 0; machine < MACHINES; machine++)
			hits += is_within_a_fifth(crossover(80, 80 * planted[i]), planted[i]);
		expect_nearly_all(hits, planted[i]);
	}
}

/* The two cost the same; or fences are free; or whole flushes are. */
static void no_crossover_is_found_where_there_is_none(void)
{
	int hits = 0;

	for (int machine = 0; machine < MACHINES; machine++)
		hits += !crossover(0, 0) && !crossover(0, 2000) && !crossover(80, 0);
	expect_nearly_all(hits, 0);
}

static void a_planted_tlb_size_is_found(void)
{
	static const double planted[] = { 32, 48, 512, 1024, 2048 };

	for (size_t i = 0; i < ARRAY_SIZE(planted); i++) {
		int hits = 0;

		for (int machine = 0; machine < MACHINES; machine++)
			hits += is_within_a_fifth(reach(planted[i], 20, machine % 2), planted[i]);
		expect_nearly_all(hits, planted[i]);
	}
}

static void no_tlb_size_is_found_where_there_is_none(void)
{
	int hits = 0;

	for (int machine = 0; machine < MACHINES; machine++)
		hits += !reach(512, 0, false) && !reach(100000, 20, true);
	expect_nearly_all(hits, 0);
}

int main(void)
{
	static const struct test tests[] = {
		TEST(a_planted_crossover_is_found),
		TEST(no_crossover_is_found_where_there_is_none),
		TEST(a_planted_tlb_size_is_found),
		TEST(no_tlb_size_is_found_where_there_is_none),
	};

	return ktap_run(tests, ARRAY_SIZE(tests));
}

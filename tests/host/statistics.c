// SPDX-License-Identifier: GPL-2.0-only
/* rvtlbctl's statistics: known values, and how often they mislead in simulated runs. */

#include <stdbool.h>
#include <stdio.h>

#include "lib/util.h"
#include "math/statistics.h"
#include "noise.h"

#define RUNS		4000
#define MAX_CONFIGS	7
#define MAX_ROUNDS	40

static bool near(double got, double expected)
{
	return fabs(got - expected) < 0.0006;
}

static void quantiles_match_the_printed_tables(void)
{
	check(near(student_quantile(0.05, 1), 12.706) && near(student_quantile(0.05, 2), 4.303));
	check(near(student_quantile(0.05, 5), 2.571) && near(student_quantile(0.05, 10), 2.228));
	check(near(student_quantile(0.05, 23), 2.069) && near(student_quantile(0.01, 10), 3.169));
	check(near(student_quantile(0.05, 99999), 1.960));
}

/* The extra hours of sleep in Student's paper of 1908: 1.58, from 0.70 to 2.46. */
static void the_interval_of_a_mean_is_students(void)
{
	static const double gains[] = { 1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4 };
	struct estimate mean = estimate_mean(gains, 10, 1);

	check(near(mean.value, 1.58) && near(mean.low, 0.7001) && near(mean.high, 2.4599));
	check(near(estimate_mean(gains, 10, 5).high, 1.58 + 3.2498 * 0.38896));
	check(isnan(estimate_mean(gains, 1, 1).low));
}

static void a_ratio_is_paired_and_drops_no_outlier(void)
{
	static const double above[] = { 2, 200, 20, 32 }, below[] = { 1, 100, 10, 1 };
	struct estimate steady = estimate_ratio(above, below, 3, 1);
	struct estimate ratio = estimate_ratio(above, below, 4, 1);

	check(near(steady.low, 2) && near(steady.high, 2));
	check(near(ratio.value, 4) && near(ratio.low, 4 / exp2(3.18245)));
	check(near(estimate_ratio(below, above, 4, 1).high, 1 / ratio.low));
	check(near(geometric_mean(below, 3), 10));
}

static enum verdict verdict(double low, double high, double margin)
{
	return judge((struct estimate) { sqrt(low * high), low, high }, margin);
}

static void a_verdict_needs_the_whole_interval(void)
{
	check(verdict(1.001, 2, 0) == FASTER && verdict(0.5, 0.999, 0) == SLOWER);
	check(verdict(1, 2, 0) == INCONCLUSIVE && verdict(0.999, 1.001, 0) == INCONCLUSIVE);
	check(verdict(0.995, 1.005, 0.01) == EQUIVALENT &&
	      verdict(1.002, 1.005, 0.01) == EQUIVALENT);
	check(verdict(0.985, 1.005, 0.01) == INCONCLUSIVE && verdict(1.005, 1.02, 0.01) == FASTER);
	check(verdict(NAN, NAN, 0.01) == INCONCLUSIVE);
}

static void each_config_has_each_turn_and_follows_each_other_equally_often(void)
{
	for (int configs = 2; configs <= MAX_CONFIGS; configs++) {
		int turns[MAX_CONFIGS][MAX_CONFIGS] = { }, follows[MAX_CONFIGS][MAX_CONFIGS] = { };
		int rounds = balanced_rounds(DEFAULT_ROUNDS, configs);

		for (int round = 1; round <= rounds; round++) {
			for (int turn = 0; turn < configs; turn++) {
				int config = config_in_turn(round, turn, configs);

				turns[config][turn]++;
				if (turn)
					follows[config][config_in_turn(round, turn - 1, configs)]++;
			}
		}
		for (int a = 0; a < configs; a++)
			for (int b = 0; b < configs; b++)
				check(turns[a][b] == rounds / configs &&
				      follows[a][b] == (a == b ? 0 : rounds / configs));
	}
}

/*
 * How often a run gives any verdict, or with a @gain the right one. Each sample
 * has 10% of noise with heavy tails, on a machine that slows and wanders.
 */
static double share_with_a_verdict(int configs, double gain)
{
	int rounds = balanced_rounds(DEFAULT_ROUNDS, configs), hits = 0;

	for (int run = 0; run < RUNS; run++) {
		double samples[MAX_CONFIGS][MAX_ROUNDS], drift = 0;
		bool hit = false;

		for (int round = 0; round < rounds; round++) {
			for (int turn = 0; turn < configs; turn++) {
				int config = config_in_turn(round, turn, configs);

				drift += 0.02 * gaussian() - 0.01;
				samples[config][round] = exp(drift + 0.1 * heavy_tailed()) *
							 (config ? 1 + gain : 1);
			}
		}
		for (int config = 1; config < configs; config++) {
			enum verdict got = judge(estimate_ratio(samples[config], samples[0], rounds,
								configs - 1), 0);

			hit |= gain > 0 ? got == FASTER : got != INCONCLUSIVE;
		}
		hits += hit;
	}
	printf("# %d configs, a gain of %g: a verdict in %.1f%%\n", configs, gain,
	       100.0 * hits / RUNS);
	return (double)hits / RUNS;
}

/* Give or take three standard errors of the simulation. */
static void identical_configs_get_a_verdict_in_at_most_one_run_of_twenty(void)
{
	for (int configs = 2; configs <= MAX_CONFIGS; configs++)
		check(share_with_a_verdict(configs, 0) <= 0.05 + 3 * sqrt(0.05 * 0.95 / RUNS));
}

static void a_gain_of_a_tenth_is_found_in_four_runs_of_five(void)
{
	check(share_with_a_verdict(2, 0.1) >= 0.8);
}

int main(void)
{
	static const struct test tests[] = {
		TEST(quantiles_match_the_printed_tables),
		TEST(the_interval_of_a_mean_is_students),
		TEST(a_ratio_is_paired_and_drops_no_outlier),
		TEST(a_verdict_needs_the_whole_interval),
		TEST(each_config_has_each_turn_and_follows_each_other_equally_often),
		TEST(identical_configs_get_a_verdict_in_at_most_one_run_of_twenty),
		TEST(a_gain_of_a_tenth_is_found_in_four_runs_of_five),
	};

	return ktap_run(tests, ARRAY_SIZE(tests));
}

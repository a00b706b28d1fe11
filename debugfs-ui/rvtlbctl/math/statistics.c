// SPDX-License-Identifier: GPL-2.0-only

#include <math.h>
#include <stdlib.h>

#include "lib/util.h"
#include "math/statistics.h"

#define RISK		0.05
#define WIDEST_RATIO	100

const char * const verdict_words[] = {
	"baseline", "faster", "slower", "inconclusive", "equivalent",
};

/* The chance that |t| is under sqrt(degrees) * tan(angle). For whole degrees it is a finite sum. */
static double student_within(double angle, int degrees)
{
	double cosine = cos(angle), term = degrees % 2 ? cosine : 1, sum = 0;

	for (int power = degrees % 2; power <= degrees - 2; power += 2) {
		sum += term;
		term *= cosine * cosine * (power + 1) / (power + 2);
	}
	return degrees % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double student_quantile(double tails, int degrees)
{
	double low = 0, high = M_PI_2;

	for (int i = 0; i < 50; i++) {
		double angle = (low + high) / 2;

		if (student_within(angle, degrees) < 1 - tails)
			low = angle;
		else
			high = angle;
	}
	return sqrt(degrees) * tan(low);
}

double geometric_mean(const double *values, int count)
{
	double sum = 0;

	for (int i = 0; i < count; i++)
		sum += log(values[i]);
	return exp(sum / count);
}

/* Student's interval, with the risk shared among the comparisons as Bonferroni has it. */
struct estimate estimate_mean(const double *values, int count, int comparisons)
{
	double mean = 0, squares = 0, half = NAN;

	for (int i = 0; i < count; i++)
		mean += values[i] / count;
	for (int i = 0; i < count; i++)
		squares += (values[i] - mean) * (values[i] - mean);
	if (count > 1)
		half = student_quantile(RISK / comparisons, count - 1) *
		       sqrt(squares / (count - 1) / count);
	return (struct estimate) { mean, mean - half, mean + half };
}

/*
 * Round by round, so that drift cancels; in logarithms, so that it does not
 * matter which is first.
 */
struct estimate estimate_ratio(const double *above, const double *below, int count, int comparisons)
{
	double *logs = xcalloc(count, sizeof(*logs));
	struct estimate mean;

	for (int i = 0; i < count; i++)
		logs[i] = log(above[i] / below[i]);
	mean = estimate_mean(logs, count, comparisons);
	free(logs);
	return (struct estimate) { exp(mean.value), exp(mean.low), exp(mean.high) };
}

enum verdict judge(struct estimate speedup, double margin)
{
	bool within = margin > 0 && speedup.low >= 1 - margin && speedup.high <= 1 + margin;
	enum verdict side = speedup.low > 1 ? FASTER : speedup.high < 1 ? SLOWER : INCONCLUSIVE;

	return within ? EQUIVALENT : side;
}

bool is_too_wide(struct estimate ratio)
{
	return ratio.high > WIDEST_RATIO * ratio.low;
}

static int cycle_length(int configs)
{
	return configs % 2 && configs > 1 ? 2 * configs : configs;
}

int balanced_rounds(int rounds, int configs)
{
	return (rounds + cycle_length(configs) - 1) / cycle_length(configs) * cycle_length(configs);
}

/*
 * A Williams design: over a cycle of rounds each configuration has each turn,
 * and follows each other one, equally often.
 */
int config_in_turn(int round, int turn, int configs)
{
	if (round % cycle_length(configs) >= configs)
		turn = configs - 1 - turn;
	return (round + (turn % 2 ? (turn + 1) / 2 : configs - turn / 2)) % configs;
}

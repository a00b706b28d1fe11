// SPDX-License-Identifier: GPL-2.0-only

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "lib/util.h"
#include "math/fit.h"

/* Trying every size would find a knee in any noise, so it has to stand well out. */
#define KNEE_F		30
#define KNEE_RISE	1.1

/* Weighted least squares for y = intercept + slope * x. */
struct line {
	double weight, x, y, xx, xy, yy;
};

static void line_add(struct line *line, double x, double y, double weight)
{
	line->weight += weight;
	line->x += weight * x;
	line->y += weight * y;
	line->xx += weight * x * x;
	line->xy += weight * x * y;
	line->yy += weight * y * y;
}

static double covariance(const struct line *line)
{
	return line->xy - line->x * line->y / line->weight;
}

static double slope(const struct line *line)
{
	return covariance(line) / (line->xx - line->x * line->x / line->weight);
}

static double intercept(const struct line *line)
{
	return (line->y - slope(line) * line->x) / line->weight;
}

/* The squares that the line explains, and those that it leaves. */
static double explained(const struct line *line)
{
	return slope(line) * covariance(line);
}

static double unexplained(const struct line *line)
{
	return line->yy - line->y * line->y / line->weight - explained(line);
}

static double typical(const struct curve *curve, const double *costs, size_t size)
{
	return geometric_mean(&costs[size * curve->rounds], curve->rounds);
}

/*
 * By address less whole is a fence for each page, less one whole flush. That is
 * fitted round by round, with noise taken to grow with the cost.
 */
struct crossover fit_crossover(const struct curve *curve, const double *by_address,
			       const double *whole)
{
	double *per_page = xcalloc(curve->rounds, sizeof(double));
	double *once = xcalloc(curve->rounds, sizeof(double));
	struct crossover found = { };

	for (int round = 0; round < curve->rounds; round++) {
		struct line line = { };

		for (int size = 0; size < curve->nr_sizes; size++) {
			int at = size * curve->rounds + round;

			line_add(&line, curve->sizes[size], by_address[at] - whole[at],
				 1 / typical(curve, by_address, size) / typical(curve, whole,
										size));
		}
		per_page[round] = slope(&line);
		once[round] = -intercept(&line);
	}

	found.per_page = estimate_mean(per_page, curve->rounds, 2);
	found.whole = estimate_mean(once, curve->rounds, 2);
	if (found.per_page.low > 0 && found.whole.low > 0)
		found.pages = found.whole.value / found.per_page.value;
	free(per_page);
	free(once);
	return found;
}

/*
 * A TLB that evicts the oldest entry misses always once it is too small; a
 * random one, by degrees.
 */
static struct line fit_misses(const struct curve *curve, const double *costs, double entries,
			      bool evicts_oldest)
{
	struct line line = { };

	for (int size = 0; size < curve->nr_sizes; size++) {
		double misses = fmax(0, 1 - entries / curve->sizes[size]);
		double cost = typical(curve, costs, size);

		line_add(&line, evicts_oldest ? misses > 0 : misses, cost, 1 / (cost * cost));
	}
	return line;
}

double fit_reach(const struct curve *curve, const double *costs)
{
	double best = KNEE_F, reach = 0;

	/* Halfway between two sizes, and with two sizes or more on either side. */
	for (int size = 1; size + 2 < curve->nr_sizes; size++) {
		double entries = sqrt(curve->sizes[size] * curve->sizes[size + 1]);

		for (int evicts_oldest = 0; evicts_oldest < 2; evicts_oldest++) {
			struct line line = fit_misses(curve, costs, entries, evicts_oldest);
			double f = explained(&line) / fmax(unexplained(&line), DBL_EPSILON) *
				   (curve->nr_sizes - 2);

			if (f > best &&
			    intercept(&line) + slope(&line) > KNEE_RISE * intercept(&line)) {
				best = f;
				reach = entries;
			}
		}
	}
	return reach;
}

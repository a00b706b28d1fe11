/* SPDX-License-Identifier: GPL-2.0-only */
/* From paired samples to a verdict, and the order that makes them fair. Pure. */
#ifndef RVTLBCTL_STATISTICS_H
#define RVTLBCTL_STATISTICS_H

#include <stdbool.h>

/* Enough to find a gain of 10% at 10% noise more than four times in five. */
#define DEFAULT_ROUNDS	24

/* With one sample there is no interval, and both ends are NAN. */
struct estimate {
	double value, low, high;
};

enum verdict { BASELINE, FASTER, SLOWER, INCONCLUSIVE, EQUIVALENT };

extern const char * const verdict_words[];

/* The t that leaves @tails of Student's distribution outside, on both sides together. */
double student_quantile(double tails, int degrees);

/* Of @count values above 0. */
double geometric_mean(const double *values, int count);

/* The intervals of @comparisons such estimates all hold together 95% of the time. */
struct estimate estimate_mean(const double *values, int count, int comparisons);

/* The same for the ratio of two lists of samples, paired round by round. */
struct estimate estimate_ratio(const double *above, const double *below, int count,
			       int comparisons);

/* What a speedup's interval shows. Within @margin, a fraction or 0, it is equivalent. */
enum verdict judge(struct estimate speedup, double margin);

/* Whether the ends of a ratio's interval lie so far apart that they tell a reader nothing. */
bool is_too_wide(struct estimate ratio);

/* @rounds, rounded up to whole cycles of config_in_turn(). */
int balanced_rounds(int rounds, int configs);

/* Which configuration has that turn in that round. */
int config_in_turn(int round, int turn, int configs);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* From paired samples to a verdict, and the order that makes them fair. Pure. */
#ifndef RVTLBCTL_STATISTICS_H
#define RVTLBCTL_STATISTICS_H

/* Enough to find a gain of 10% at 10% noise more than four times in five. */
#define DEFAULT_ROUNDS	24

/* With one sample there is no interval, and both ends are NAN. */
struct estimate {
	double value, low, high;
};

enum verdict { BASELINE, FASTER, SLOWER, INCONCLUSIVE, EQUIVALENT };

extern const char * const verdict_words[];

double student_quantile(double tails, int degrees);
double geometric_mean(const double *values, int count);

/* The intervals of @comparisons such estimates all hold together 95% of the time. */
struct estimate estimate_mean(const double *values, int count, int comparisons);
struct estimate estimate_ratio(const double *above, const double *below, int count,
			       int comparisons);
enum verdict judge(struct estimate speedup, double margin);

int balanced_rounds(int rounds, int configs);
int config_in_turn(int round, int turn, int configs);

#endif

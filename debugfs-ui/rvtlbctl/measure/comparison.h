/* SPDX-License-Identifier: GPL-2.0-only */
/* Some work under some configurations, in interleaved rounds. */
#ifndef RVTLBCTL_COMPARISON_H
#define RVTLBCTL_COMPARISON_H

#include "lib/pairs.h"
#include "lib/statistics.h"
#include "measure/sample.h"

struct config {
	char *name;		/* as the user typed it */
	struct pairs settings;	/* every knob, as it was in effect */
	bool as_found;		/* the settings are only reported, never applied */
	bool firmware_sees;	/* its counters see the remote flushes */
	char *idle_knobs;	/* those that do nothing under these settings */
};

struct result {
	const struct workload *workload;
	const struct config *config;
	double *samples;	/* one for each round */
	double operations;	/* these two are sums over the rounds */
	struct counts counts;
	struct estimate speedup;
	enum verdict verdict;
};

/* For each workload, a result for each configuration. The first of those is the baseline. */
struct comparison {
	const char *title;	/* for the progress line */
	const struct workload *workloads;
	struct config *configs;
	int nr_workloads, nr_configs;
	int rounds;		/* 0 for the default */
	long milliseconds;
	double margin;
	const char *prepare;
	const char *swept_knob;

	struct result *results;
	int nr_results;
	char **warnings;
	int nr_warnings;
};

#define for_each_result(each, all)			\
	for (struct result *each = (all)->results;	\
	     each < (all)->results + (all)->nr_results; each++)

struct config config_prepare(const char *text, const struct pairs *start);
struct config config_as_found(void);
void config_free(struct config *config);

void comparison_run(struct comparison *all);
void comparison_free(struct comparison *all);
bool comparison_varies(const struct comparison *all, const char *knob);
char *comparison_settings(const struct comparison *all, const struct config *config, bool varying);

const struct result *result_baseline(const struct comparison *all, const struct result *result);
double result_round_speedup(const struct comparison *all, const struct result *result, int round);

/* For each operation; NAN if nobody counted them. */
double result_count(const struct result *result, enum count count);
double result_remote_calls(const struct result *result);
double result_harts_interrupted(const struct result *result);

#endif

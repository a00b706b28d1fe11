/* SPDX-License-Identifier: GPL-2.0-only */
/* Some work under some configurations, in interleaved rounds. */
#ifndef RVTLBCTL_COMPARISON_H
#define RVTLBCTL_COMPARISON_H

#include "measure/result.h"
#include "measure/sample.h"
#include "measure/scripts.h"

/*
 * For each workload, a result for each configuration. The first of those is the baseline.
 * The workloads are all built in, or all figures of one command.
 */
struct comparison {
	const char *title;	/* for the progress line */
	const struct workload *workloads;
	struct config *configs;
	int nr_workloads, nr_configs;
	int rounds;		/* 0 for the default */
	long milliseconds;
	double seconds;		/* unless 0, it stops at a round that would end after this time */
	double margin;
	struct scripts scripts;
	const char *swept_knob;
	/* Unless NULL: Ctrl-C concludes from the rounds that are complete, and calls this. */
	void (*interrupted)(struct comparison *all, int planned_rounds);

	struct result *results;
	int nr_results;
	char **warnings;
	int nr_warnings;
};

#define for_each_result(each, all)			\
	for (struct result *each = (all)->results;	\
	     each < (all)->results + (all)->nr_results; each++)

/* One that cannot run here ends the program. The suite leaves those out, and says so. */
void comparison_add_workload(struct comparison *all, struct workload workload);
void comparison_add_suite(struct comparison *all);

/* Give it the CONFIGs @texts, on top of @start. The settings of now are put back at exit. */
void comparison_prepare(struct comparison *all, char * const *texts, int count,
			const struct pairs *start);

/* Take every sample, and fill in the results. The last settings stay in effect. */
void comparison_run(struct comparison *all);

/* Free all but the workloads and the array of configurations, which are the caller's. */
void comparison_free(struct comparison *all);

/* Why the remote calls of some result are not known, or NULL. */
const char *comparison_blindness(const struct comparison *all);

/* Whether the configurations differ in that knob. */
bool comparison_varies(const struct comparison *all, const char *knob);

/* Of the settings of @config, those that differ among the configurations, or the others. */
char *comparison_settings(const struct comparison *all, const struct config *config, bool varying);

/* The result of the same workload under the first configuration. */
const struct result *result_baseline(const struct comparison *all, const struct result *result);

/* Its speed against the baseline's in one round: above 1 is faster. */
double result_round_speedup(const struct comparison *all, const struct result *result, int round);

#endif

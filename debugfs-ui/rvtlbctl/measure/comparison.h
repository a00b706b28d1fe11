/* SPDX-License-Identifier: GPL-2.0-only */
/* Some work under some configurations, in interleaved rounds. */
#ifndef RVTLBCTL_COMPARISON_H
#define RVTLBCTL_COMPARISON_H

#include "lib/pairs.h"
#include "lib/statistics.h"
#include "measure/sample.h"
#include "measure/scripts.h"

/* One CONFIG of the user's, and what it came to. */
struct config {
	char *name;		/* as the user typed it */
	struct pairs settings;	/* every knob, as it was in effect */
	bool as_found;		/* the settings are only reported, never applied */
	bool firmware_sees;	/* its counters see the remote flushes */
	char *traits;		/* of its policy; NULL without the module */
	char *idle_knobs;	/* those that do nothing under these settings */
};

/* One workload under one configuration. */
struct result {
	const struct workload *workload;
	const struct config *config;
	double *samples;	/* one for each round */
	double operations;	/* these two are sums over the rounds */
	struct counts counts;
	struct estimate speedup;
	enum verdict verdict;
};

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
	double seconds;		/* unless 0, it takes fewer rounds to end in about this time */
	double margin;
	struct scripts scripts;
	const char *swept_knob;

	struct result *results;
	int nr_results;
	char **warnings;
	int nr_warnings;
};

#define for_each_result(each, all)			\
	for (struct result *each = (all)->results;	\
	     each < (all)->results + (all)->nr_results; each++)

/*
 * As the module does at load: if @named has no policy but a knob that "observe" leaves idle,
 * put a policy that flushes into @settings, and say so. They are the settings in effect.
 */
void config_leave_observe(struct pairs *settings, const struct pairs *named);

/* What those CONFIGs go on top of: the settings in effect, after config_leave_observe(). */
struct pairs config_start(char * const *texts, int count);

/* Apply the CONFIG @text on top of @start, and record it. A bad one ends the program. */
struct config config_prepare(const char *text, const struct pairs *start);

/* Record the settings as they are. It needs no module. */
struct config config_as_found(void);

/* The defaults of all knobs that matter under them, on top of the settings as they are. */
struct pairs config_defaults(void);

/* Whether its policy has that trait of rvtlb/policy.h. Without the module it has none. */
bool config_has(const struct config *config, const char *trait);

/* Free what it holds. */
void config_free(struct config *config);

/* Take every sample, and fill in the results. The last settings stay in effect. */
void comparison_run(struct comparison *all);

/* Free all but the workloads and the array of configurations, which are the caller's. */
void comparison_free(struct comparison *all);

/* Whether the configurations differ in that knob. */
bool comparison_varies(const struct comparison *all, const char *knob);

/* Of the settings of @config, those that differ among the configurations, or the others. */
char *comparison_settings(const struct comparison *all, const struct config *config, bool varying);

/* The result of the same workload under the first configuration. */
const struct result *result_baseline(const struct comparison *all, const struct result *result);

/* Its speed against the baseline's in one round: above 1 is faster. */
double result_round_speedup(const struct comparison *all, const struct result *result, int round);

/* For each operation; NAN if nobody counted them. */
double result_count(const struct result *result, enum count count);
double result_fence_i_calls(const struct result *result);
double result_remote_calls(const struct result *result);	/* those included */
double result_harts_interrupted(const struct result *result);

#endif

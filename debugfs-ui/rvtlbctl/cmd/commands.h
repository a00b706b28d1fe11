/* SPDX-License-Identifier: GPL-2.0-only */
/* The commands, and the command line as they receive it. */
#ifndef RVTLBCTL_COMMANDS_H
#define RVTLBCTL_COMMANDS_H

#include <stdbool.h>

#include "measure/scripts.h"
#include "measure/workload.h"

/* The command line, parsed. What was not given is 0. */
struct options {
	char **words;		/* what follows the command's name, without the options */
	int nr_words;
	char **command;		/* what follows "--" */
	struct workload *workloads;
	int nr_workloads;
	bool suite;
	const char *counter, *svg;
	struct figure *figures;	/* of --metric and --figure, in their order */
	int nr_figures;
	struct scripts scripts;
	bool lower_is_better;
	bool json, prometheus, benchstat, markdown, apply, remote;
	bool names_work;	/* it has WORK, or an option that goes only with that */
	int rounds, pid, cpu;
	bool has_cpu;
	long milliseconds;
	bool time_lacks_unit;
	double margin, interval, budget;
	long count;
};

/* Each returns if it has succeeded, and otherwise ends the program. */
void cmd_status(const struct options *options);
void cmd_set(const struct options *options);
void cmd_stats(const struct options *options);
void cmd_top(const struct options *options);
void cmd_explain(const struct options *options);
void cmd_ab(const struct options *options);
void cmd_sweep(const struct options *options);
void cmd_run(const struct options *options);
void cmd_tune(const struct options *options);
void cmd_verify(const struct options *options);
void cmd_doctor(const struct options *options);
void cmd_costs(const struct options *options);
void cmd_report(const struct options *options);

#endif

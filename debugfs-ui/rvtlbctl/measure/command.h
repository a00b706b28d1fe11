/* SPDX-License-Identifier: GPL-2.0-only */
/* The user's own program as the work, or the counter of a service that is at work already. */
#ifndef RVTLBCTL_COMMAND_H
#define RVTLBCTL_COMMAND_H

#include "measure/sample.h"
#include "parse/output.h"

struct command {
	char **argv;
	bool is_counter;	/* it prints growing numbers, whose rates are the figures */
	struct output output;	/* without figures, the time that it takes is the one */
	bool left_running;	/* in any run so far */
};

/* The command or the script as work: a workload for each of its figures, or else one. */
struct workload *command_workloads(char **argv, struct figure *figures, int nr_figures);
struct workload *counter_workloads(const char *script, struct figure *figures, int nr_figures,
				   bool lower_is_better);

/*
 * Fill in a sample for each of those, from one run of the command or from @milliseconds
 * of the counter. The program ends if it fails, or prints no figure that can be read.
 */
void sample_command(struct command *command, long milliseconds, struct sample *samples);

/* Of its samples, for the caller to free. It may be empty. */
char *workload_unit(const struct workload *workload);

/* What tells it from the command's other figures, or NULL. */
const char *workload_figure_name(const struct workload *workload);

#endif

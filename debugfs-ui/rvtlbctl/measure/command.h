/* SPDX-License-Identifier: GPL-2.0-only */
/* The user's own program as the work. */
#ifndef RVTLBCTL_COMMAND_H
#define RVTLBCTL_COMMAND_H

#include <regex.h>

#include "measure/sample.h"

struct command {
	char **argv;
	const char *metric;	/* NULL: the figure is the time that it takes */
	regex_t pattern;
};

/* Make work of @argv. A @metric that is no regular expression is a usage error. */
struct workload command_workload(char **argv, const char *metric, bool lower_is_better);

/* Run the command once. The program ends if it fails, or prints no figure. */
struct sample sample_command(const struct workload *workload);

/* Run the shell script of --prepare. The program ends if it fails. */
void run_preparation(const char *script);

#endif

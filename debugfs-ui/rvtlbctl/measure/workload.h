/* SPDX-License-Identifier: GPL-2.0-only */
/* The work that is measured: a built-in workload, or one figure of the user's command. */
#ifndef RVTLBCTL_WORKLOAD_H
#define RVTLBCTL_WORKLOAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "parse/figure.h"
#include "workloads/operations.h"

struct workload {
	char *name;		/* with the keys that the user gave */
	const char *unit;	/* unless it has a figure */
	struct command *command;	/* NULL for a built-in one, which has the rest */
	const struct figure *figure;	/* NULL if the command is timed */
	const struct workload_type *type;
	long pages;
	long working_set;	/* in pages */
	long folio;		/* in bytes; 0 for small pages */
	long processes;		/* that flush, in "crowd" */
	long threads;		/* the main one included */
	enum siblings siblings;
	bool higher_is_better;
};

/* Make a workload of "NAME[:key=value,...]". Any fault in it is a usage error. */
struct workload workload_parse(const char *text);

/* What this machine lacks for it and what to do, for the caller to free; or NULL. */
char *workload_unsupported(const struct workload *workload);

/* Set up a built-in one in this process. If it has large folios, thp_choose() comes first. */
struct arena workload_arena(const struct workload *workload);

/* List the built-in workloads, with their defaults. */
void workload_help(FILE *out);

#endif

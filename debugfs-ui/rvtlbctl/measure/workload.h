/* SPDX-License-Identifier: GPL-2.0-only */
/* The work that is measured: a built-in workload, or the user's command. */
#ifndef RVTLBCTL_WORKLOAD_H
#define RVTLBCTL_WORKLOAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum siblings { SIBLINGS_NONE, SIBLINGS_ASLEEP, SIBLINGS_BUSY };

struct workload {
	char *name;		/* with the keys that the user gave */
	const char *unit;
	const struct command *command;		/* NULL for a built-in one, which has the rest */
	const struct workload_type *type;
	long pages;
	long working_set;	/* in pages */
	long folio;		/* in bytes; 0 for small pages */
	long threads;		/* the main one included */
	enum siblings siblings;
	bool higher_is_better;
};

/* A workload's memory, in the process that runs it. */
struct arena {
	char *memory;
	size_t size;
	size_t page_size;
	bool large_folios;
	int to_partner, from_partner;	/* pipes, for "switch" */
};

struct workload_type {
	const char *name;
	const char *operation;	/* one pass of the loop, in words */
	long pages, working_set, folio;
	enum siblings siblings;
	bool shared;		/* the arena is a shared mapping */
	bool needs_swap;
	bool has_readers;	/* the siblings read working sets, and their rate is the figure */
	void (*prepare)(struct arena *arena);	/* optional */
	void (*operate)(struct arena *arena);
};

/* Ends with a row that has no name. */
extern const struct workload_type workload_types[];

void arena_map(struct arena *arena, int flags);
void arena_write(struct arena *arena);

struct workload workload_parse(const char *text);
char *workload_obstacle(const struct workload *workload);
void workload_help(FILE *out);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* The built-in workloads, by what each does in one operation. */
#ifndef RVTLBCTL_OPERATIONS_H
#define RVTLBCTL_OPERATIONS_H

#include <stdbool.h>
#include <stddef.h>

enum siblings { SIBLINGS_NONE, SIBLINGS_ASLEEP, SIBLINGS_BUSY };

/* A workload's memory, in the process that runs it. */
struct arena {
	char *memory;
	size_t size;
	size_t page_size;
	bool large_folios;
	int to_partner, from_partner;	/* pipes, for "switch" */
};

/* A built-in workload, with the defaults of its keys. */
struct workload_type {
	const char *name;
	const char *operation;	/* one pass of the loop, in words */
	long pages, working_set, folio;
	enum siblings siblings;
	bool shared;		/* the arena is a shared mapping */
	bool needs_swap;
	bool makes_code;
	bool has_readers;	/* the siblings read working sets, and their rate is the figure */
	bool has_own_sibling;	/* on the second hart, and takes no others */
	void (*prepare)(struct arena *arena);	/* optional */
	void (*operate)(struct arena *arena);
};

/* Ends with a row that has no name. */
extern const struct workload_type workload_types[];

/*
 * An arena that is mapped with @flags and filled, in folios of @folio bytes if that is not 0.
 * It has a guard on either side, so that it merges with no other mapping and keeps its tables.
 */
struct arena arena_make(long pages, long folio, int flags);

/* Map fresh memory at the arena's own address. */
void arena_map(struct arena *arena, int flags);

/* Read or write each page, in a way that the compiler may not drop. */
void arena_read(struct arena *arena);
void arena_write(struct arena *arena);

#endif

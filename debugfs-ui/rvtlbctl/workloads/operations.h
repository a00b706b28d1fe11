/* SPDX-License-Identifier: GPL-2.0-only */
/* The built-in workloads, by what each does in one operation. */
#ifndef RVTLBCTL_OPERATIONS_H
#define RVTLBCTL_OPERATIONS_H

#include "workloads/arena.h"

enum siblings { SIBLINGS_NONE, SIBLINGS_ASLEEP, SIBLINGS_BUSY };

/* A built-in workload, with the defaults of its keys. */
struct workload_type {
	const char *name;
	const char *operation;	/* one pass of the loop, in words */
	long pages, working_set, folio;
	long processes;		/* unless 0, the working set is a bystander's */
	enum siblings siblings;
	bool shared;		/* the arena is a shared mapping */
	bool needs_swap;
	bool makes_code;
	bool compacts;
	bool has_readers;	/* the siblings read working sets, and their rate is the figure */
	bool has_own_sibling;	/* or a bystander, on the second hart; it takes no others */
	const char *(*lacks)(void);		/* optional; what it needs here, or NULL */
	void (*prepare)(struct arena *arena);	/* optional */
	void (*operate)(struct arena *arena);
	void (*finish)(struct arena *arena);	/* optional */
};

/* Ends with a row that has no name. */
extern const struct workload_type workload_types[];

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* The module's counts by cause, origin or process, kept while one of its files is open. */
#ifndef RVTLBCTL_WATCH_H
#define RVTLBCTL_WATCH_H

#include <stddef.h>
#include <sys/types.h>
#include <rvtlb/interface.h>

#define CAUSE_ID(name)	CAUSE_##name,
enum cause_count { RVTLB_CAUSE_STATS(CAUSE_ID) NR_CAUSE_COUNTS };

/* Requests of up to 2 to the power of the index pages. The last have no range. */
#define NR_SIZES	64
#define SIZE_ALL	(NR_SIZES - 1)

/* One cause, one origin, one mapping of an origin, or all processes of one name. */
struct cause {
	char *name;
	long pid;		/* of one of the processes */
	int processes;
	enum rvtlb_origin origin;
	char detail[16];	/* of the origin "kernel": its caller */
	enum rvtlb_mapping mapping;
	unsigned long start, size;	/* of the mapping */
	double of[NR_CAUSE_COUNTS];
	double sizes[NR_SIZES], remote_sizes[NR_SIZES];
};

/* Those with the most target harts come first. */
struct causes {
	struct cause *at, total;
	size_t count;
};

#define for_each_cause(each, list) \
	for (const struct cause *each = (list)->at; each < (list)->at + (list)->count; each++)

extern const char * const cause_count_names[], * const mapping_names[];

/*
 * Start to count by "causes", "origins" or "processes". @scope is as docs/interface.md has it.
 * Returns a file for watch_end(), or -1 with errno.
 */
int watch_start(const char *file, const char *scope);

/* Returns what it has counted, for causes_free(); nothing, if the module has been unloaded. */
struct causes watch_end(int watch);

/* The same for "origins". @mappings gets those of the first origin that are known. */
struct causes watch_end_origins(int watch, struct causes *mappings);

void causes_free(struct causes *causes);

#endif

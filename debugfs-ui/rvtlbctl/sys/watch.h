/* SPDX-License-Identifier: GPL-2.0-only */
/* The module's counts by cause, origin, caller or process, kept while one of its files is open. */
#ifndef RVTLBCTL_WATCH_H
#define RVTLBCTL_WATCH_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>
#include <rvtlb/interface.h>

#define CAUSE_ID(name)	CAUSE_##name,
enum cause_count { RVTLB_CAUSE_STATS(CAUSE_ID) NR_CAUSE_COUNTS };

/* Requests of up to 2 to the power of the index pages. The last have no range. */
#define NR_SIZES	64
#define SIZE_ALL	(NR_SIZES - 1)

/* One cause, origin, mapping or caller, or all processes of one name. */
struct cause {
	char *name;
	long pid;		/* of one of the processes; 0 outside our pid namespace */
	int processes;
	enum rvtlb_origin origin;
	enum rvtlb_detail detail;
	enum rvtlb_mapping mapping;
	unsigned long start, size;	/* of the mapping; or @start is the caller's offset */
	unsigned long inode;	/* of the caller's file */
	char *function;		/* of the caller, or NULL */
	unsigned int runtime;	/* of the caller: an enum runtime of explain/callers.h */
	double evicted;		/* unless 0, it is the sum of so many rows that found no room */
	double of[NR_CAUSE_COUNTS];
	double sizes[NR_SIZES], remote_sizes[NR_SIZES];
};

/* Those that have interrupted most harts come first. */
struct causes {
	struct cause *at, total;
	size_t count;
};

/* For a ranking. People are told the two figures apart. */
static inline double interrupts(const struct cause *cause)
{
	return cause->of[CAUSE_harts_interrupted] + cause->of[CAUSE_icache_remote];
}

#define for_each_cause(each, list) \
	for (struct cause *each = (list)->at; each < (list)->at + (list)->count; each++)

extern const char * const cause_count_names[], * const mapping_names[];
extern const char * const origin_names[], * const detail_names[];

/*
 * Start to count by "causes", "origins", "callers" or "processes". @scope is as docs/interface.md
 * has it. Returns a file for watch_read() and close(), or -1 with errno.
 */
int watch_start(const char *file, const char *scope);

/* Whether its process has exited, with all its descendants. */
bool watch_is_over(int watch);

/* Returns what it has counted, for causes_free(); nothing, if the module has been unloaded. */
struct causes watch_read(int watch);

/* Take the rows of "origins" apart. @mappings gets those of the first origin that are known. */
struct causes causes_by_origin(struct causes all, struct causes *mappings);

void causes_free(struct causes *causes);

#endif

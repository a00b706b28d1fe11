/* SPDX-License-Identifier: GPL-2.0-only */
/* The module's counts by cause or by process, which it keeps while one of its files is open. */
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

/* One cause, or all processes of one name. */
struct cause {
	char *name;
	long pid;		/* of one of the processes */
	int processes;
	double of[NR_CAUSE_COUNTS];
	double sizes[NR_SIZES], remote_sizes[NR_SIZES];
};

/* Those that concerned most harts come first. */
struct causes {
	struct cause *at, total;
	size_t count;
};

#define for_each_cause(each, list) \
	for (const struct cause *each = (list)->at; each < (list)->at + (list)->count; each++)

extern const char * const cause_count_names[];

/*
 * Start to count for a process and its descendants, or with 0 for all but ourselves.
 * Returns a file for watch_end(), or -1 with errno.
 */
int watch_causes(pid_t root);
int watch_processes(void);

/* Returns what it has counted, for causes_free(); nothing, if the module has been unloaded. */
struct causes watch_end(int watch);
void causes_free(struct causes *causes);

#endif

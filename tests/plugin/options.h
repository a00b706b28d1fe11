/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * -plugin tlb.so,ram=FILE[,asids=off][,entries=N[,ways=N][,start=mark]]
 *
 * With "entries", up to 8,192, it is the meter, and without it the judge. The number of sets must
 * be a power of two. With "asids=off" every ASID is 0, and the kernel has to be told so too.
 * The harness adds "ram".
 */
#ifndef PLUGIN_OPTIONS_H
#define PLUGIN_OPTIONS_H

#include <stdbool.h>

extern struct options {
	const char *ram;	/* the file that holds all of the guest's memory */
	bool asids;
	unsigned int entries;
	unsigned int ways;	/* all the entries, unless it is given */
	bool waits;		/* the meter is idle until the first mark */
} options;

/* It exits, with the cause, if it cannot take them. */
void options_parse(int argc, char **argv);

static inline bool is_judge(void)
{
	return !options.entries;
}

#endif

// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: faults anon|swap|file
 *
 * Take 64 faults of that kind, and print how many the module served by a whole fence.
 */

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "lib/util.h"
#include "sys/cpus.h"
#include "sys/module.h"

#define PAGE	4096
#define SIZE	(64 * PAGE)

static void touch(char *memory)
{
	for (size_t at = 0; at < SIZE; at += PAGE)
		WRITE_ONCE(memory[at], 1);
}

static uint64_t served(void)
{
	struct stats stats = module_stats();
	uint64_t count = stats_total(&stats, "fault_whole");

	stats_free(&stats);
	return count;
}

int main(int argc, char **argv)
{
	uint64_t before;
	char *memory;

	if (argc != 2)
		die_usage("usage: faults anon|swap|file");

	cpus_pin(0);
	memory = xmap(NULL, SIZE, PROT_READ | PROT_WRITE,
		      strcmp(argv[1], "file") ? MAP_PRIVATE : MAP_SHARED);
	if (!strcmp(argv[1], "swap")) {
		touch(memory);
		madvise(memory, SIZE, MADV_PAGEOUT);
	}

	served();
	before = served();
	touch(memory);
	printf("%" PRIu64 "\n", served() - before);
	return 0;
}

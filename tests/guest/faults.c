// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: faults anon|swap|file
 *
 * Fault 16 folios of 16 pages in, by that kind of fault, and see that each page is right.
 * Print how many of those faults the module served by a full flush. The caller has
 * turned such folios on.
 */

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "lib/util.h"
#include "sys/cpus.h"
#include "sys/stats.h"

#define PAGE	4096L
#define SIZE	(16 * 16 * PAGE)
#define MEMORY	((char *)0x40000000)

static void write_pages(void)
{
	for (long at = 0; at < SIZE; at += PAGE)
		WRITE_ONCE(MEMORY[at], (char)(at / PAGE));
}

static void check_pages(void)
{
	for (long at = 0; at < SIZE; at += PAGE)
		if (READ_ONCE(MEMORY[at]) != (char)(at / PAGE))
			die("page %ld is wrong", at / PAGE);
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
	bool anon, file;
	uint64_t before;

	if (argc != 2)
		die_usage("usage: faults anon|swap|file");
	anon = !strcmp(argv[1], "anon");
	file = !strcmp(argv[1], "file");

	cpus_pin(0);
	xmap(MEMORY, SIZE, PROT_READ | PROT_WRITE, MAP_FIXED | (file ? MAP_SHARED : MAP_PRIVATE));
	madvise(MEMORY, SIZE, MADV_HUGEPAGE);
	if (!anon) {
		write_pages();
		madvise(MEMORY, SIZE, file ? MADV_DONTNEED : MADV_PAGEOUT);
	}

	served();
	before = served();
	if (anon)
		write_pages();
	check_pages();
	printf("%" PRIu64 "\n", served() - before);
	return 0;
}

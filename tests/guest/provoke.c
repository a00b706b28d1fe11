// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: provoke BUSY ACTION
 *
 * From a process that has run on every hart, and is running on BUSY of the
 * others now, do ACTION on hart 0. Print what the counters made of it, as
 * "name=value" words. An ACTION goes to the helper module, or after a "!" to
 * the shell. One that has "often" in it is done 200 times by the helper, so that its
 * interrupts stand out from those that the kernel sends for other reasons.
 */

#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/cpus.h"
#include "sys/module.h"
#include "sys/shootdowns.h"
#include "sys/siblings.h"

#define HELPER	"/sys/kernel/debug/rvtlb_helper"
#define RVTLB	"/sys/kernel/debug/rvtlb/"

static int repeats = 1;

static void act(const char *action)
{
	int err = *action == '!' ? system(action + 1) : write_file(HELPER, action);

	if (err)
		die("%s: %s", action, *action == '!' ? "failed" : strerror(err));
}

/* For flush_tlb_range() to find, where the CPU has pages of that size. */
static void map_hugetlb(unsigned long address, int shift)
{
	(void)mmap((void *)address, 2UL << shift, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS |
		   MAP_FIXED | MAP_NORESERVE | MAP_HUGETLB | shift << MAP_HUGE_SHIFT, -1, 0);
}

static void print_histogram(char *text)
{
	struct pairs rows = { };

	pairs_parse_lines(&rows, text);
	for_each_pair(row, &rows)
		if (strtoul(row->value, NULL, 10))
			printf("pages_%s=%s ", row->name, row->value);
}

/* A mask of the harts whose count has moved, since the last call, with the repeats. */
static unsigned long moved(double (*count)(int cpu), double *last)
{
	unsigned long harts = 0;

	for (int cpu = 1; cpu < cpus_count(); cpu++) {
		double current = count(cpu);

		harts |= (unsigned long)(2 * (current - last[cpu]) >= repeats) << cpu % 64;
		last[cpu] = current;
	}
	return harts;
}

int main(int argc, char **argv)
{
	static double fences[CPU_SETSIZE], ipis[CPU_SETSIZE];
	unsigned long fenced, interrupted;
	struct stats stats;
	double firmware;
	char *histogram;

	if (argc != 3)
		die_usage("usage: provoke BUSY ACTION");

	if (strstr(argv[2], "often"))
		repeats = 200;
	map_hugetlb(0x80000000, 21);
	map_hugetlb(0x90000000, 16);
	cpus_pin(0);
	siblings_start(cpus_count() - 1, parse_number("BUSY", argv[1], 0, cpus_count() - 1), NULL);

	/* Get our own page faults over with, and let the sleepers fall asleep. */
	stats = module_stats();
	stats_free(&stats);
	moved(count_ipis, ipis);
	moved(count_sbi_fences, fences);
	usleep(10000);

	firmware = count_sbi_calls(ALL_CPUS);
	moved(count_sbi_fences, fences);
	moved(count_ipis, ipis);
	write_file(RVTLB "reset", "1");
	act(argv[2]);
	stats = module_stats();
	histogram = read_file(RVTLB "histogram");
	interrupted = moved(count_ipis, ipis);
	fenced = moved(count_sbi_fences, fences);
	firmware = count_sbi_calls(ALL_CPUS) - firmware;

	for (size_t i = 0; i < stats.columns; i++)
		printf("%s=%" PRIu64 " ", stats.column_names[i],
		       stats_total(&stats, stats.column_names[i]));
	for (size_t cpu = 0; cpu + 1 < stats.rows; cpu++)
		for (size_t i = 0; i < stats.columns; i++)
			if (!strcmp(stats.column_names[i], "sfence"))
				printf("cpu%zu_sfence=%" PRIu64 " ", cpu,
				       stats_cell(&stats, cpu, i));
	print_histogram(histogram);
	printf("sbi_harts=%lx ipi_harts=%lx ", fenced, interrupted);
	printf("firmware=%.0f firmware_minus_sbi=%.0f %s\n", firmware,
	       firmware - (double)stats_total(&stats, "sbi"), read_file(HELPER));
	return 0;
}

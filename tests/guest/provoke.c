// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: provoke BUSY ACTION
 *
 * From a process that has run on every hart, and is running on BUSY of the
 * others now, do ACTION on hart 0. Print what the counters made of it, as
 * "name=value" words. The guest is quieted first, so the counts are the action's alone.
 *
 *   TEXT	goes to the helper module. If it has "often" in it, the helper does it 200
 *		times, so that its interrupts stand out from the kernel's for other reasons.
 *   @WORKLOAD	is one operation of a workload of rvtlbctl's.
 *   !COMMAND	goes to the shell.
 */

#include <errno.h>
#include <inttypes.h>
#include <malloc.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/pairs.h"
#include "lib/util.h"
#include "machine/shootdowns.h"
#include "measure/workload.h"
#include "sys/cpus.h"
#include "sys/siblings.h"
#include "sys/stats.h"
#include "sys/thp.h"
#include "tell.h"

#define HEAP_SIZE	(256 << 10)

static int repeats = 1;
static long nr_siblings, nr_busy;
static pid_t siblings[CPU_SETSIZE];
static struct workload workload;
static struct arena arena;

static void act(const char *action)
{
	if (*action == '@') {
		workload.type->operate(&arena);
	} else if (*action == '!') {
		if (system(action + 1))
			die("%s: failed", action);
		tell(HELPER, "settle");
	} else {
		tell(HELPER, action);
	}
}

/* The first operation makes page tables and the like, so it is not the one that counts. */
static void prepare_workload(const char *text)
{
	workload = workload_parse(text);
	if (workload.folio)
		thp_choose(workload.folio);
	arena = workload_arena(&workload);
	workload.type->operate(&arena);
	nr_siblings = workload.threads - 1;
}

/* A sleeper never wakes. */
static void be_sibling(int hart)
{
	static __thread pid_t id;

	id = id ?: gettid();
	WRITE_ONCE(siblings[hart], id);
	if (hart > nr_busy)
		pause();
}

/* Returns the parent of @task. */
static pid_t await_sleep(pid_t task)
{
	char *path = xasprintf("/proc/%d/stat", task);
	pid_t parent = -1;

	while (parent < 0) {
		char *text = read_file(path), *state = text ? strstr(text, ") S ") : NULL;

		if (state)
			parent = (pid_t)strtol(state + strlen(") S "), NULL, 10);
		else
			usleep(1000);
		free(text);
	}
	free(path);
	return parent;
}

static void await_siblings(void)
{
	for (int hart = 1; hart <= nr_siblings; hart++) {
		while (!READ_ONCE(siblings[hart]))
			usleep(1000);
		if (hart > nr_busy)
			await_sleep(siblings[hart]);
	}
}

/* On return each is running, and no kernel thread can take its hart. */
static void keep_siblings_busy(void)
{
	struct sched_param lowest = { .sched_priority = 1 };

	for (int hart = 1; hart <= nr_busy; hart++) {
		if (sched_setscheduler(siblings[hart], SCHED_FIFO, &lowest))
			die("sched_setscheduler: %s", strerror(errno));
		WRITE_ONCE(siblings[hart], 0);
	}
	await_siblings();
}

/* For flush_tlb_range() to find, where the CPU has pages of that size. */
static void map_hugetlb(unsigned long address, int shift)
{
	(void)mmap((void *)address, 2UL << shift, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS |
		   MAP_FIXED | MAP_NORESERVE | MAP_HUGETLB | shift << MAP_HUGE_SHIFT, -1, 0);
}

/* Under fault_threshold a page fault of ours would count, so map all code and heap now. */
static void take_own_faults(void)
{
	mallopt(M_MMAP_MAX, 0);
	mallopt(M_TRIM_THRESHOLD, -1);
	free(xcalloc(1, HEAP_SIZE));
	if (mlockall(MCL_CURRENT) || munlockall())
		die("mlockall: %s", strerror(errno));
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
	double firmware, fence_i;
	char *histogram;

	if (argc != 3)
		die_usage("usage: provoke BUSY ACTION");

	if (strstr(argv[2], "often"))
		repeats = 200;
	take_own_faults();
	map_hugetlb(0x80000000, 21);
	map_hugetlb(0x90000000, 16);
	cpus_pin(0);
	nr_siblings = cpus_count() - 1;
	if (*argv[2] == '@')
		prepare_workload(argv[2] + 1);
	nr_busy = parse_number("BUSY", argv[1], 0, nr_siblings);
	/* A shell that is still on its way to wait for us would run after a sibling. */
	for (pid_t shell = getppid(); shell > 1;)
		shell = await_sleep(shell);
	siblings_start(nr_siblings, nr_siblings, be_sibling);

	/* Get the opening of the counters over with, and the growth of our stack. */
	stats = module_stats();
	stats_free(&stats);
	count_sbi_calls(ALL_CPUS);
	moved(count_ipis, ipis);
	moved(count_sbi_fences, fences);
	await_siblings();
	tell(HELPER, "settle");
	keep_siblings_busy();

	firmware = count_sbi_calls(ALL_CPUS);
	fence_i = count_sbi_fence_i(ALL_CPUS);
	moved(count_sbi_fences, fences);
	moved(count_ipis, ipis);
	write_file(RVTLB "reset", "1");
	act(argv[2]);
	stats = module_stats();
	histogram = read_file(RVTLB "histogram");
	interrupted = moved(count_ipis, ipis);
	fenced = moved(count_sbi_fences, fences);
	firmware = count_sbi_calls(ALL_CPUS) - firmware;
	fence_i = count_sbi_fence_i(ALL_CPUS) - fence_i;

	for (size_t i = 0; i < stats.columns; i++)
		printf("%s=%" PRIu64 " ", stats.column_names[i],
		       stats_total(&stats, stats.column_names[i]));
	for (size_t cpu = 0; cpu + 1 < stats.rows; cpu++)
		for (size_t i = 0; i < stats.columns; i++)
			if (!strcmp(stats.column_names[i], "sfence"))
				printf("cpu%zu_sfence=%" PRIu64 " ", cpu,
				       stats_cell(&stats, cpu, i));
	print_histogram(histogram);
	printf("fences=%" PRIu64 " ",
	       stats_total(&stats, "sfence") + stats_total(&stats, "sinval"));
	printf("sbi_harts=%lx ipi_harts=%lx firmware_fence_i=%.0f ", fenced, interrupted, fence_i);
	printf("firmware=%.0f firmware_minus_sbi=%.0f %s\n", firmware,
	       firmware - (double)stats_total(&stats, "sbi"), read_file(HELPER));
	return 0;
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: returns TIMES
 *
 * Hart 1 comes back from idle to this process so many times. Print how often it has parked
 * meanwhile. Then change tables twice, with one more return in between, and print how many harts
 * each change has interrupted.
 */

#include <inttypes.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/cpus.h"
#include "sys/module.h"
#include "sys/siblings.h"
#include "sys/stats.h"
#include "../tell.h"

static sem_t called, answered;
static pid_t sibling;

static void answer(int hart)
{
	(void)hart;
	sibling = gettid();
	if (!sem_wait(&called))
		sem_post(&answered);
}

/* The kernel gives a task's system call only once the task has left its CPU. */
static bool is_off_cpu(pid_t task)
{
	char *path = xasprintf("/proc/%d/syscall", task), *text = read_file(path);
	bool off;

	if (!text)
		die("cannot read %s", path);
	off = !strstr(text, "running");
	free(text);
	free(path);
	return off;
}

static void wake_sibling(void)
{
	sem_post(&called);
	while (sem_wait(&answered))
		;
	while (!is_off_cpu(sibling))
		usleep(100);
}

static uint64_t count(size_t cpu, const char *name)
{
	struct stats stats = module_stats();

	for (size_t i = 0; i < stats.columns; i++)
		if (!strcmp(stats.column_names[i], name))
			return stats_cell(&stats, cpu, i);
	die("no such counter: %s", name);
}

int main(int argc, char **argv)
{
	uint64_t counts[3];

	if (argc != 2)
		die_usage("usage: returns TIMES");

	cpus_pin(0);
	sem_init(&called, 0, 0);
	sem_init(&answered, 0, 0);
	siblings_start(1, 1, answer);
	count(0, "parks");

	tell(RVTLB "reset", "1");
	for (long left = parse_number("TIMES", argv[1], 1, 10000); left; left--)
		wake_sibling();
	counts[0] = count(1, "parks");

	for (int i = 1; i <= 2; i++) {
		tell(RVTLB "reset", "1");
		tell(HELPER, "flush_tlb_mm");
		counts[i] = count(0, "harts_interrupted");
		wake_sibling();
	}
	printf("%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", counts[0], counts[1], counts[2]);
	return 0;
}

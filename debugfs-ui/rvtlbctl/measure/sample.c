// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each sample gets a process of its own, since the kernel remembers every hart
 * that an address space has run on. Setting up and tearing down are not timed.
 */

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/util.h"
#include "machine/shootdowns.h"
#include "measure/sample.h"
#include "sys/cpus.h"
#include "sys/siblings.h"
#include "sys/thp.h"
#include "sys/undo.h"
#include "workloads/migration.h"

#define LINE_SIZE	64
#define READS_AT_ONCE	64

static int time_is_up;

/* One for each thread. */
static struct reader {
	struct arena set;
	unsigned int seed;
	unsigned long reads;
} __aligned(2 * LINE_SIZE) *readers;

/* Each page at another offset, or they would all fight for one set of the cache. */
static void read_page(const struct arena *set, size_t page)
{
	(void)READ_ONCE(set->memory[page * set->page_size + page * LINE_SIZE % set->page_size]);
}

static void read_at_random(int hart)
{
	struct reader *reader = &readers[hart];
	size_t pages = reader->set.size / reader->set.page_size;

	for (int i = 0; i < READS_AT_ONCE; i++) {
		reader->seed = reader->seed * 1664525 + 1013904223;
		read_page(&reader->set, reader->seed * pages >> 32);
	}
	WRITE_ONCE(reader->reads, reader->reads + READS_AT_ONCE);
}

static double total_reads(const struct workload *workload)
{
	double reads = 0;

	for (long i = 0; i < workload->threads; i++)
		reads += (double)READ_ONCE(readers[i].reads);
	return reads;
}

static void on_alarm(int number)
{
	WRITE_ONCE(time_is_up, number);
}

/* A signal ends the loop: reading the clock in it would dilute a short operation. */
static void time_loop(const struct workload *workload, struct arena *arena, long milliseconds,
		      struct sample *sample)
{
	struct itimerval timer = {
		.it_value = { milliseconds / 1000, milliseconds % 1000 * 1000 },
	};
	size_t own_set = workload->type->has_readers || workload->processes ? 0 :
			 workload->working_set;
	unsigned long operations = 0;
	double start, reads;

	setitimer(ITIMER_REAL, &timer, NULL);
	reads = total_reads(workload);
	start = now();
	do {
		workload->type->operate(arena);
		for (size_t page = 0; page < own_set; page++)
			read_page(&readers->set, page);
		operations++;
	} while (!READ_ONCE(time_is_up));

	sample->operations = (double)operations;
	reads = MAX(1, total_reads(workload) - reads);
	sample->value = (workload->type->has_readers ? reads :
			 sample->operations) / (now() - start);
}

static void run_child(const struct workload *workload, long milliseconds, struct sample *sample)
{
	const struct workload_type *type = workload->type;
	long siblings = workload->threads - 1;
	struct arena arena = workload_arena(workload);

	readers = xmap(NULL, workload->threads * sizeof(*readers), PROT_READ | PROT_WRITE,
		       MAP_PRIVATE);
	for (long i = 0; workload->working_set && i <= (type->has_readers ? siblings : 0); i++)
		readers[i].set = arena_make(workload->working_set, 0, MAP_PRIVATE);
	siblings_start(siblings, workload->siblings == SIBLINGS_BUSY ? siblings : 0,
		       type->has_readers ? read_at_random : NULL);
	type->operate(&arena);

	/* The loop's end is to make no flush: its signal writes to the stack and a variable. */
	signal(SIGALRM, on_alarm);
	raise(SIGALRM);
	WRITE_ONCE(time_is_up, 0);
	/* Twice, since the first look takes the copy-on-write faults of the counting itself. */
	counts_start(&sample->counts);
	counts_stop(&sample->counts);
	counts_start(&sample->counts);
	time_loop(workload, &arena, milliseconds, sample);
	counts_stop(&sample->counts);
	if (type->finish)
		type->finish(&arena);
}

struct sample sample_workload(const struct workload *workload, long milliseconds)
{
	static struct sample *shared;
	pid_t child;

	if (!shared) {
		shared = xmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED);
		/* Opens the counters once, for all children. */
		count_sbi_calls(ALL_CPUS);
	}
	if (workload->folio)
		thp_choose(workload->folio);
	if (workload->type->compacts)
		compaction_begin();

	/* Before the fork, or the child may have run elsewhere already. */
	cpus_pin(0);
	child = undo_fork();
	if (!child) {
		run_child(workload, milliseconds, shared);
		_exit(EXIT_SUCCESS);
	}

	undo_kill(child);
	waitid(P_PID, child, &(siginfo_t) { }, WEXITED | WNOWAIT);
	undo_kill(0);
	undo_if_interrupted();
	await_success(child, workload->name);
	if (workload->type->compacts)
		compaction_end();
	return *shared;
}

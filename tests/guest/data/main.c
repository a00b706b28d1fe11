// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: data SECONDS DISK [MISSING...]
 *
 * A correct program that fails if memory ever holds anything but what it last wrote. It knows
 * nothing of TLBs. Threads of two processes read and write many kinds of memory under locks,
 * while others move, copy, drop and protect the pages.
 *
 * It runs for SECONDS, and then until it has done enough of everything. DISK is a folder on a
 * real file system. Each MISSING is something that a row of the tables needs and this guest
 * lacks. RVTLB_SEED decides the rounds, though not how their threads interleave.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "data.h"
#include "sys/undo.h"

#define ENOUGH_USES	200	/* of each area */
#define ENOUGH_REFAULTS	1000
#define MAX_MORE_ROUNDS	400

int this_process;
pid_t *pids;

static struct row *rows[NR_AREAS + NR_WAYS + NR_MOVES];
static long faults_before, stolen_before;

static void choose_rows(char **missing)
{
	long *counts = shared_memory(ARRAY_SIZE(rows) * sizeof(*counts));
	struct row **next = rows;

	for (int i = 0; i < NR_AREAS; i++)
		*next++ = &areas[i].row;
	for (int i = 0; i < NR_WAYS; i++)
		*next++ = &ways[i].row;
	for (int i = 0; i < NR_MOVES; i++)
		*next++ = &moves[i].row;

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		char **word = missing;

		while (*word && strcmp(*word, rows[i]->needs ?: ""))
			word++;
		if (*word)
			printf("skipped %s: this guest has no %s\n", rows[i]->name, *word);
		else
			rows[i]->count = &counts[i];
	}
}

/* What there has not been enough of, or NULL. */
static const char *shortfall(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		if (rows[i]->count && *rows[i]->count < (i < NR_AREAS ? ENOUGH_USES : 1))
			return rows[i]->name;
	return major_faults() - faults_before < ENOUGH_REFAULTS ? "major faults" : NULL;
}

/* The first from @start on that has never worked, or NULL. */
static const struct move *untried_move(long start)
{
	for (long i = 0; i < NR_MOVES; i++) {
		const struct move *move = &moves[(start + i) % NR_MOVES];

		if (move->row.count && !*move->row.count)
			return move;
	}
	return NULL;
}

static void print_counts(long rounds)
{
	printf("rounds=%ld major_faults=%ld stolen_by_kswapd=%ld", rounds,
	       major_faults() - faults_before, stolen_by_kswapd() - stolen_before);
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		if (rows[i]->count)
			printf(" %s=%ld", rows[i]->name, *rows[i]->count);
	putchar('\n');
}

static void run_rounds(uint64_t seed, double seconds)
{
	double start = now();
	long number = 0;

	reseed(seed);
	while (now() < start + seconds)
		run_round(number++, NULL, now() > start + 0.75 * seconds);
	for (int more = 0; more < MAX_MORE_ROUNDS && shortfall(); more++)
		run_round(number++, untried_move(more), true);
	print_counts(number);
	if (shortfall())
		die("the run did not have enough of: %s", shortfall());
}

/* A worker that ends early would leave all the others waiting. */
static void *watch_workers(void *unused)
{
	for (int status, left = NR_PROCESSES; left; left--) {
		if (wait(&status) < 0 || !status)
			continue;
		if (WIFSIGNALED(status)) {
			printf("WRONG: a process got \"%s\"\n", strsignal(WTERMSIG(status)));
			describe_round();
		}
		exit(EXIT_FAILURE);
	}
	return unused;
}

int main(int argc, char **argv)
{
	const char *text = getenv("RVTLB_SEED");
	uint64_t seed = text && *text ? strtoull(text, NULL, 0) : 1;
	pthread_t watcher;
	long seconds;

	if (argc < 3)
		die_usage("usage: data SECONDS DISK [MISSING...]");
	seconds = parse_number("SECONDS", argv[1], 0, 1000000);
	setlinebuf(stdout);
	printf("RVTLB_SEED=%lu\n", seed);
	choose_rows(argv + 3);
	map_areas(argv[2]);
	prepare_rounds();
	faults_before = major_faults();
	stolen_before = stolen_by_kswapd();

	pids = shared_memory(NR_PROCESSES * sizeof(*pids));
	for (this_process = 0; this_process < NR_PROCESSES; this_process++) {
		pid_t child = undo_fork();

		if (!child)
			work();
		pids[this_process] = child;
	}
	if (pthread_create(&watcher, NULL, watch_workers, NULL))
		die("cannot start a thread");
	run_rounds(seed, (double)seconds);
	end_rounds();
	pthread_join(watcher, NULL);
	return EXIT_SUCCESS;
}

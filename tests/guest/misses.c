// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: misses WORKLOAD PAGES none|busy|waking|bystander [OPERATIONS]
 *
 * Print as JSON what the meter counts for one operation of a workload of rvtlbctl's,
 * on average. After each, hart 0 reads a working set of PAGES, and so does on hart 1:
 *
 *   busy	a sibling, which spins meanwhile
 *   waking	a sibling, which sleeps meanwhile
 *   bystander	another process, which spins; the workload has run there before
 *
 * The two take turns, so the counts do not depend on which hart the host runs faster.
 */

#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/util.h"
#include "measure/workload.h"
#include "metered.h"
#include "sys/cpus.h"
#include "sys/siblings.h"
#include "sys/thp.h"
#include "sys/undo.h"

static struct turns {
	sem_t begin;
	bool others_turn;
} *turns;

static long pages, operations = 40;
static bool waking;

static void be_other(int hart)
{
	struct arena set = arena_make(pages, 0, MAP_PRIVATE);

	cpus_pin(hart);
	for (;;) {
		if (waking)
			sem_wait(&turns->begin);
		while (!READ_ONCE(turns->others_turn))
			;
		arena_read(&set);
		WRITE_ONCE(turns->others_turn, false);
	}
}

static void start_other(const char *kind)
{
	turns = xmap(NULL, sizeof(*turns), PROT_READ | PROT_WRITE, MAP_SHARED);
	sem_init(&turns->begin, false, 0);
	waking = !strcmp(kind, "waking");
	if (strcmp(kind, "bystander")) {
		siblings_start(1, 1, be_other);
		return;
	}
	cpus_pin(1);
	cpus_pin(0);
	if (!undo_fork())
		be_other(1);
}

static void give_turn(void)
{
	WRITE_ONCE(turns->others_turn, true);
	if (waking)
		sem_post(&turns->begin);
	while (READ_ONCE(turns->others_turn))
		;
	/* For its hart to be idle. */
	if (waking)
		usleep(2000);
}

static void print_hart(const char *start, const struct answer *before, const struct answer *after,
		       int hart)
{
#define X(name)										\
	printf("%s\"" #name "\": %.2f", start,						\
	       (double)(after->harts[hart].name - before->harts[hart].name) /		\
	       (double)operations);							\
	start = ", ";
	METERED(X)
#undef X
}

int main(int argc, char **argv)
{
	static struct answer before, after;
	struct workload workload;
	struct arena arena, set;

	if (argc < 4 || argc > 5 || !has_word("none busy waking bystander", argv[3]))
		die_usage("usage: misses WORKLOAD PAGES none|busy|waking|bystander [OPERATIONS]");
	if (argc == 5)
		operations = parse_number("OPERATIONS", argv[4], 4, 1000);

	read_meter(&after);
	cpus_pin(0);
	workload = workload_parse(argv[1]);
	pages = parse_number("PAGES", argv[2], 1, 1 << 16);
	if (strcmp(argv[3], "none"))
		start_other(argv[3]);
	if (workload.folio)
		thp_choose(workload.folio);
	arena = workload_arena(&workload);
	set = arena_make(pages, 0, MAP_PRIVATE);

	for (long done = -operations / 4; done < operations; done++) {
		if (!done)
			read_meter(&before);
		workload.type->operate(&arena);
		arena_read(&set);
		if (turns)
			give_turn();
	}
	read_meter(&after);

	print_hart("{\"sender\": {", &before, &after, after.this_hart);
	print_hart("}, \"other\": {", &before, &after, !after.this_hart);
	puts("}}");
	if (workload.type->finish)
		workload.type->finish(&arena);
	return 0;
}

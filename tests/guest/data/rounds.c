// SPDX-License-Identifier: GPL-2.0-only
/*
 * A run is many short rounds. Each draws a few areas, pages, ways and moves, and uses only
 * those: with everything at once, most moves would undo what another had prepared.
 */

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "data.h"

#define NR_THREADS	4	/* in each process */
#define MAX_HOT		32
#define MAX_MOVES	3
#define ROUND_MS	200
#define SPIN_SECONDS	0.02
#define MIN_USES	64	/* by each reader and user in a round */

/* A reader loads from the hot pages. So does a user, but now and then it takes another way. */
enum role { IDLE, READER, USER, MOVER };

static struct round {
	pthread_barrier_t barrier;
	double run_began;
	long ends;		/* in milliseconds; the first move sets it */
	long number;
	uint64_t seed;
	bool is_last;
	struct area *areas[2];
	long hot[MAX_HOT], nr_hot;
	const struct move *moves[MAX_MOVES];
	long nr_moves;
	long ways;		/* a bit for each that may be used besides loads */
	long uses_per_nap;	/* on average */
	long pause;		/* the most microseconds for which a user only loads */
	enum role roles[NR_PROCESSES][NR_THREADS];
	long first_cpu, nr_cpus;	/* with none, the scheduler chooses */
	bool readers_nap;
	bool alone;		/* only one process takes part */
	bool lowly_movers;	/* a user that wakes stops a mover wherever it is */
	bool lets_go;		/* afterwards each process drops its pages of the shared areas */
} *round_now;

static cpu_set_t all_cpus;

static long now_in_ms(void)
{
	return (long)(now() * 1000);
}

static bool is_over(void)
{
	return now_in_ms() > READ_ONCE(round_now->ends);
}

static struct area *some_area(void)
{
	return round_now->areas[!below(4)];
}

static const struct way *some_way(const struct area *area)
{
	for (int tries = 0; tries < 4 * NR_WAYS; tries++) {
		long way = below(NR_WAYS);

		if (round_now->ways >> way & 1 && suits(&ways[way].row, area))
			return &ways[way];
	}
	return &ways[LOAD];
}

static void use(enum role role)
{
	double pause_ends = 0;

	for (long uses = 1; uses % MIN_USES || !is_over(); uses++) {
		struct area *area = some_area();
		long page = round_now->hot[below(round_now->nr_hot)] % area->pages;
		const struct way *way = &ways[LOAD];

		if (role == USER && now() > pause_ends) {
			way = pause_ends ? some_way(area) : way;
			pause_ends = now() + (double)below(round_now->pause) / 1e6;
		}
		use_page(way, &(struct range) { area, page, 1 },
			 round_now->alone ? this_process : (int)below(NR_PROCESSES), random_bits());
		if ((role == USER || round_now->readers_nap) && !below(round_now->uses_per_nap))
			usleep(below(300));
	}
}

static void set_policy(int policy)
{
	sched_setscheduler(0, policy, &(struct sched_param) { });
}

static void make_move(const struct move *move, struct area *area)
{
	struct range range = whole(area), locked;
	bool worked;

	if (!suits(&move->row, area))
		return;
	if (!below(3)) {
		range.first = below(area->pages);
		range.count = 1 + below(area->pages - range.first);
	}
	/* Or there would soon be nothing left to move. */
	if (below(8))
		touch_range(&range);

	locked = move->locks == LOCKS_AREA ? whole(area) : range;
	if (move->locks == UNLOCKED)
		locked.count = 0;
	if (READ_ONCE(round_now->ends) == LONG_MAX)
		WRITE_ONCE(round_now->ends, now_in_ms() + ROUND_MS);
	lock(&locked);
	if (round_now->lowly_movers)
		set_policy(SCHED_IDLE);
	worked = move->make(&range);
	set_policy(SCHED_OTHER);
	unlock(&locked);
	if (worked)
		count_use(&move->row);
}

static void move_pages_about(void)
{
	make_move(round_now->moves[0], round_now->areas[0]);
	while (!is_over())
		make_move(round_now->moves[below(round_now->nr_moves)], some_area());
}

static void choose_cpu(long thread)
{
	cpu_set_t one;

	CPU_ZERO(&one);
	CPU_SET((round_now->first_cpu + thread % (round_now->nr_cpus ?: 1)) % CPU_COUNT(&all_cpus),
		&one);
	sched_setaffinity(0, sizeof(one), round_now->nr_cpus ? &one : &all_cpus);
}

/* MADV_PAGEOUT passes over a page that is mapped twice or dirty on a disk, as all would be. */
static void let_go(struct area *area)
{
	struct range all = whole(area);

	if (area->row.traits & (ANONYMOUS | HUGETLB))
		return;
	lock(&all);
	discard(&all);
	unlock(&all);
	if (area->row.traits & ON_DISK)
		sync();
}

static void *run_thread(void *its_number)
{
	long thread = (long)its_number;

	for (;;) {
		enum role role;

		pthread_barrier_wait(&round_now->barrier);
		if (round_now->is_last)
			return NULL;
		role = round_now->roles[this_process][thread];
		reseed(round_now->seed + this_process * NR_THREADS + thread);
		spin_seconds = role == READER && !round_now->readers_nap ? SPIN_SECONDS : 0;
		if (role != IDLE)
			choose_cpu(thread);
		if (role == READER || role == USER)
			use(role);
		else if (role == MOVER)
			move_pages_about();
		pthread_barrier_wait(&round_now->barrier);
		for (int i = 0; !thread && round_now->lets_go && i < 2; i++)
			let_go(round_now->areas[i]);
		pthread_barrier_wait(&round_now->barrier);
	}
}

_Noreturn void work(void)
{
	pthread_t threads[NR_THREADS];

	for (long i = 0; i < NR_THREADS; i++)
		if (pthread_create(&threads[i], NULL, run_thread, (void *)i))
			die("cannot start a thread");
	for (long i = 0; i < NR_THREADS; i++)
		pthread_join(threads[i], NULL);
	_exit(EXIT_SUCCESS);
}

void prepare_rounds(void)
{
	pthread_barrierattr_t shared;

	round_now = shared_memory(sizeof(*round_now));
	round_now->run_began = now();
	pthread_barrierattr_init(&shared);
	pthread_barrierattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
	pthread_barrier_init(&round_now->barrier, &shared, NR_PROCESSES * NR_THREADS + 1);
	sched_getaffinity(0, sizeof(all_cpus), &all_cpus);
}

/* One that @move suits, if that is given. */
static struct area *draw_area(const struct move *move)
{
	for (;;) {
		struct area *area = &areas[below(NR_AREAS)];

		if (area->row.count && (!move || suits(&move->row, area)))
			return area;
	}
}

/* One that suits @area, if that is given. */
static const struct move *draw_move(const struct area *area, bool late)
{
	for (;;) {
		const struct move *move = &moves[below(NR_MOVES)];

		if (move->row.count && below(MAX_WEIGHT) < move->weight &&
		    (late || !move->comes_late) && (!area || suits(&move->row, area)))
			return move;
	}
}

/* One process has a mover and two other threads at least. The other is idle in most rounds. */
static void draw_roles(struct round *round)
{
	long first = below(NR_PROCESSES);

	round->alone = below(3);
	for (int process = 0; process < NR_PROCESSES; process++) {
		for (int thread = 0; thread < NR_THREADS; thread++) {
			enum role role = below(2) ? IDLE : READER + below(3);

			if (process == first && thread < 3)
				role = !thread ? MOVER : thread == 1 && below(4) ? READER : USER;
			else if (process != first && round->alone)
				role = IDLE;
			round->roles[process][thread] = role;
		}
	}
}

void run_round(long number, const struct move *wanted, bool late)
{
	struct round *round = round_now;

	round->number = number;
	round->seed = random_bits();
	round->areas[0] = draw_area(wanted);
	round->areas[1] = below(2) ? round->areas[0] : draw_area(NULL);
	round->nr_moves = 1 + below(MAX_MOVES);
	for (int i = 0; i < MAX_MOVES; i++)
		round->moves[i] = !i && wanted ? wanted : draw_move(round->areas[0], late);
	round->nr_hot = below(8) ? 1 + below(4) : MAX_HOT;
	for (int i = 0; i < MAX_HOT; i++)
		round->hot[i] = below(MAX_PAGES);
	round->ways = below(1 << NR_WAYS) | below(2) << STORE;
	round->pause = below(4) ? 2000L << below(5) : 10L << below(9);
	round->uses_per_nap = 32L << below(5);
	round->readers_nap = !below(3);
	round->lowly_movers = below(3);
	round->lets_go = below(8);
	round->first_cpu = below(NR_THREADS);
	/* Mostly two harts are busy: an emulator may have no more cores than that. */
	round->nr_cpus = below(6) ? 2 : below(2) * NR_THREADS;
	draw_roles(round);

	round->ends = LONG_MAX;
	/* The threads start, finish, and have let go. */
	for (int i = 0; i < 3; i++)
		pthread_barrier_wait(&round->barrier);
}

void end_rounds(void)
{
	round_now->is_last = true;
	pthread_barrier_wait(&round_now->barrier);
}

void describe_round(void)
{
	printf("after %.1f s, in round %ld, with", now() - round_now->run_began, round_now->number);
	for (long i = 0; i < round_now->nr_moves; i++)
		printf(" %s", round_now->moves[i]->row.name);
	putchar('\n');
}

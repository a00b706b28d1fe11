// SPDX-License-Identifier: GPL-2.0-only
/*
 * A run is many short rounds. Each draws a few areas, pages, ways and moves, and uses only
 * those: with everything at once, most moves would undo what another had prepared.
 */

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "data.h"

#define NR_THREADS	4	/* in each process */
#define MAX_HOT		32
#define MAX_MOVES	3
#define ROUND_SECONDS	0.15
#define MIN_USES	64	/* by each user in a round */

/* A user reads and writes the hot pages until the movers have finished. */
enum role { IDLE, USER, MOVER };

static struct round {
	pthread_barrier_t barrier;
	double run_began, ends;
	long number;
	uint64_t seed;
	bool is_last;
	struct area *areas[2];
	long hot[MAX_HOT], nr_hot;
	const struct move *moves[MAX_MOVES];
	long nr_moves;
	long ways;		/* a bit for each that may be used besides loads */
	long loads, uses_per_nap;	/* each is how many, on average, for one of the other */
	enum role roles[NR_PROCESSES][NR_THREADS];
	long first_cpu, nr_cpus;	/* with none, the scheduler chooses */
	bool alone;		/* only one process takes part */
	bool lowly_movers;	/* a user that wakes stops a mover wherever it is */
	bool lets_go;		/* afterwards each process drops its pages of the shared areas */
	int movers;
} *round_now;

static cpu_set_t all_cpus;

static struct area *some_area(void)
{
	return round_now->areas[!below(4)];
}

static const struct way *some_way(const struct area *area)
{
	if (below(round_now->loads + 1))
		return &ways[LOAD];
	for (int tries = 0; tries < 4 * NR_WAYS; tries++) {
		long way = below(NR_WAYS);

		if (round_now->ways >> way & 1 && suits(&ways[way].row, area))
			return &ways[way];
	}
	return &ways[LOAD];
}

static void use(void)
{
	for (long uses = 0; uses < MIN_USES || READ_ONCE(round_now->movers); uses++) {
		struct area *area = some_area();
		long page = round_now->hot[below(round_now->nr_hot)] % area->pages;

		use_page(some_way(area), &(struct range) { area, page, 1 },
			 round_now->alone ? this_process : (int)below(NR_PROCESSES), random_bits());
		if (!below(round_now->uses_per_nap))
			usleep(below(300));
	}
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
	lock(&locked);
	worked = move->make(&range);
	unlock(&locked);
	if (worked)
		count_use(&move->row);
}

static void move_pages_about(void)
{
	make_move(round_now->moves[0], round_now->areas[0]);
	while (now() < round_now->ends)
		make_move(round_now->moves[below(round_now->nr_moves)], some_area());
	__atomic_sub_fetch(&round_now->movers, 1, __ATOMIC_RELAXED);
}

static void choose_cpu(long thread, bool lowly)
{
	cpu_set_t one;

	CPU_ZERO(&one);
	CPU_SET((round_now->first_cpu + thread % (round_now->nr_cpus ?: 1)) % CPU_COUNT(&all_cpus),
		&one);
	sched_setaffinity(0, sizeof(one), round_now->nr_cpus ? &one : &all_cpus);
	sched_setscheduler(0, lowly ? SCHED_IDLE : SCHED_OTHER, &(struct sched_param) { });
}

/* MADV_PAGEOUT passes over a page that is mapped twice, as all would soon be. */
static void let_go(struct area *area)
{
	struct range all = whole(area);

	if (area->row.traits & (ANONYMOUS | HUGETLB))
		return;
	lock(&all);
	discard(&all);
	unlock(&all);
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
		if (role != IDLE)
			choose_cpu(thread, role == MOVER && round_now->lowly_movers);
		if (role == USER)
			use();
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

/* One process has a mover and two users at least. The other is idle in most rounds. */
static void draw_roles(struct round *round)
{
	long first = below(NR_PROCESSES);

	round->alone = below(3);
	round->movers = 0;
	for (int process = 0; process < NR_PROCESSES; process++) {
		for (int thread = 0; thread < NR_THREADS; thread++) {
			enum role role = below(2) ? IDLE : below(4) ? USER : MOVER;

			if (process == first && thread < 3)
				role = thread ? USER : MOVER;
			else if (process != first && round->alone)
				role = IDLE;
			round->roles[process][thread] = role;
			round->movers += role == MOVER;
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
	round->nr_hot = MAX_HOT >> below(4);
	for (int i = 0; i < MAX_HOT; i++)
		round->hot[i] = below(MAX_PAGES);
	round->ways = below(1 << NR_WAYS) | below(2) << STORE;
	round->loads = 4L << below(8);
	round->uses_per_nap = 32L << below(5);
	round->lowly_movers = below(3);
	round->lets_go = below(8);
	round->first_cpu = below(NR_THREADS);
	/* Mostly two harts are busy: an emulator may have no more cores than that. */
	round->nr_cpus = below(6) ? 2 : below(2) * NR_THREADS;
	draw_roles(round);

	round->ends = now() + ROUND_SECONDS;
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

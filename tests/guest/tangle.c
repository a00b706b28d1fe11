// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: tangle [STEPS]
 *
 * A stress for the judge. A thread for each hart uses and changes the same memory at
 * random, with no lock, and sleeps and moves among the harts. Any access may fault.
 */

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/cpus.h"
#include "try.h"

#define PAGE		4096L
#define TABLE		(512 * PAGE)
#define MEMORY		((char *)0x40000000)	/* far from all else, so its holes stay ours */
#define NR_TABLES	3
#define USED_PAGES	96			/* of each table: over the default threshold */

static long steps = 80;
static __thread unsigned int seed;

static long below(long limit)
{
	return rand_r(&seed) % limit;
}

static char *some_table(void)
{
	return MEMORY + below(NR_TABLES) * TABLE;
}

static void use(char *start, long size)
{
	for (char *page = start; page < start + size; page += PAGE)
		try_access(page, below(2));
}

static void map(char *start, long size)
{
	xmap(start, size, PROT_READ | PROT_WRITE,
	     MAP_FIXED | (below(4) ? MAP_PRIVATE : MAP_SHARED));
}

static void fork_and_use(char *start, long size)
{
	pid_t child = fork();

	use(start, size);
	if (!child)
		_exit(EXIT_SUCCESS);
	wait_for(child);
}

/* A call fails where another thread has just made a hole, which does no harm. */
static void change(char *table, char *start, long size)
{
	switch (below(12)) {
	case 0 ... 2:
		mprotect(start, size, below(2) ? PROT_READ : PROT_NONE);
		usleep(200);
		mprotect(start, size, PROT_READ | PROT_WRITE);
		break;
	case 3 ... 4:
		madvise(start, size, MADV_DONTNEED);
		break;
	case 5 ... 7:
		madvise(start, size, MADV_PAGEOUT);
		break;
	case 8:
		map(start, size);
		break;
	case 9:
		munmap(table, TABLE);
		map(table, TABLE);
		break;
	case 10:
		mremap(table, TABLE, TABLE, MREMAP_MAYMOVE | MREMAP_FIXED, some_table());
		map(table, TABLE);
		break;
	default:
		fork_and_use(start, size);
	}
}

static void *run_thread(void *number)
{
	seed = (long)number;
	for (long step = 0; step < steps; step++) {
		long pages = 1 + below(below(8) ? 8 : USED_PAGES);
		char *table = some_table(), *start = table + below(USED_PAGES - pages + 1) * PAGE;

		use(start, pages * PAGE);
		if (!below(3))
			change(table, start, pages * PAGE);
		if (!below(4))
			usleep(below(2000));
		if (!below(16))
			cpus_pin(below(cpus_count()));
		use(start, pages * PAGE);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	long count = cpus_count();
	pthread_t *threads = xcalloc(count, sizeof(*threads));

	if (argc > 1)
		steps = parse_number("STEPS", argv[1], 1, 100000000);
	survive_faults();
	map(MEMORY, NR_TABLES * TABLE);

	for (long i = 0; i < count; i++)
		if (pthread_create(&threads[i], NULL, run_thread, (void *)i))
			die("cannot start a thread");
	while (count--)
		pthread_join(threads[count], NULL);
	return 0;
}

// SPDX-License-Identifier: GPL-2.0-only

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/cpus.h"
#include "sys/siblings.h"

static pthread_barrier_t all_pinned;
static long nr_busy;
static int last_hart;
static void (*busy_work)(int hart);

static void *run_sibling(void *unused)
{
	int hart = __atomic_add_fetch(&last_hart, 1, __ATOMIC_RELAXED);
	void (*work)(int hart) = busy_work;
	bool busy = hart <= nr_busy;

	cpus_pin(hart);
	pthread_barrier_wait(&all_pinned);
	for (;;)
		if (!busy)
			sleep(1);
		else if (work)
			work(hart);
	return unused;
}

void siblings_start(long count, long busy, void (*work)(int hart))
{
	sigset_t all, old;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &old);

	nr_busy = busy;
	busy_work = work;
	pthread_barrier_init(&all_pinned, NULL, count + 1);
	while (count--) {
		pthread_t thread;
		int err = pthread_create(&thread, NULL, run_sibling, NULL);

		if (err)
			die("cannot start a thread: %s", strerror(err));
	}
	pthread_barrier_wait(&all_pinned);
	pthread_barrier_destroy(&all_pinned);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
}

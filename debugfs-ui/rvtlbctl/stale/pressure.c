// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reclaim clears a PTE and may put the flush off. If munmap then finds nothing to flush,
 * a new mapping at that address shows the old page to the witness.
 *
 * The pressure is a thread that keeps writing to memory.reclaim of a cgroup which has
 * only this process in it. Its memory has no limit, so nothing is killed, and no other
 * program loses a page. That thread has the main thread's hart at the lowest priority: each
 * time that the main thread wakes, reclaim stands still wherever it is. MADV_PAGEOUT would
 * not do, since a munmap beside it always flushes.
 *
 * The pages are clean ones of a file, which can be batched and need no swap.
 */

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/util.h"
#include "stale/changes.h"
#include "stale/files.h"
#include "sys/cpus.h"
#include "sys/undo.h"

#define CGROUP		"/sys/fs/cgroup/rvtlbctl-verify"
#define NR_VICTIMS	64
#define NR_RACES	4	/* in one trial */
#define MAX_WAIT	10.0	/* seconds, for reclaim to take a page */

/* The pages between them stay mapped, so that no munmap frees a table and flushes for that. */
#define victim(n)	(trial->start + (2 * (n) + 1) * SMALL_PAGE)
#define SIZE		((2 * NR_VICTIMS + 1) * SMALL_PAGE)

/* Whose turn it is. Neither thread sleeps on it, which would let another task flush. */
static enum { MAIN, CACHE, LOOK } turn;
static bool renewed[NR_VICTIMS], pressing;

void pressure_end(void)
{
	write_file(CGROUP "/cgroup.kill", "1");
	for (int tries = 100; rmdir(CGROUP) && errno == EBUSY && tries; tries--)
		usleep(10000);
	undo_call(NULL);
}

const char *pressure_begin(void)
{
	if (!file_has("/sys/fs/cgroup/cgroup.subtree_control", "memory"))
		return "it needs cgroup v2, with memory in /sys/fs/cgroup/cgroup.subtree_control";
	undo_call(pressure_end);
	if (mkdir(CGROUP, 0755) && errno != EEXIST)
		return "it may not make a cgroup: run it as root, outside a container";
	/* Or the witness would wait for its own stack, which reclaim holds as it stands still. */
	write_file(CGROUP "/memory.swap.max", "0");
	return NULL;
}

static void *press(void *unused)
{
	give_way();
	while (READ_ONCE(pressing))
		write_file(CGROUP "/memory.reclaim", "256K");
	return unused;
}

static void *witness(void *unused)
{
	cpus_pin(trial->hart);
	while (READ_ONCE(pressing)) {
		int now_to = __atomic_load_n(&turn, __ATOMIC_ACQUIRE);

		for (int i = 0; now_to != MAIN && i < NR_VICTIMS; i++)
			if (now_to == CACHE)
				(void)READ_ONCE(*victim(i));
			else if (renewed[i])
				trial->stale |= READ_ONCE(*victim(i)) != 0;
		if (now_to != MAIN)
			__atomic_store_n(&turn, MAIN, __ATOMIC_RELEASE);
		if (!trial->hart)
			sched_yield();
	}
	return unused;
}

static void have_witness(int task)
{
	__atomic_store_n(&turn, task, __ATOMIC_RELEASE);
	while (__atomic_load_n(&turn, __ATOMIC_ACQUIRE) != MAIN)
		if (!trial->hart)
			sched_yield();
}

/* Returns whether reclaim had taken any. */
static bool renew_reclaimed_pages(void)
{
	unsigned char resident[SIZE / SMALL_PAGE];
	bool any = false;

	if (mincore(trial->start, SIZE, resident))
		return false;
	for (int i = 0; i < NR_VICTIMS; i++) {
		renewed[i] = !(resident[2 * i + 1] & 1);
		if (!renewed[i])
			continue;
		munmap(victim(i), SMALL_PAGE);
		xmap(victim(i), SMALL_PAGE, PROT_READ, MAP_PRIVATE | MAP_FIXED);
		/* A store would allocate a page, and the batch would be flushed for that. */
		(void)READ_ONCE(*victim(i));
		any = true;
	}
	return any;
}

static bool race(int file, unsigned int nap)
{
	double deadline = now() + MAX_WAIT;

	if (mmap(trial->start, SIZE, PROT_READ, MAP_SHARED | MAP_FIXED, file, 0) == MAP_FAILED)
		die("cannot map a temporary file: %s", strerror(errno));
	/* The first may fault, and a fault's fence may cost the witness what it has cached. */
	have_witness(CACHE);
	have_witness(CACHE);

	do {
		if (now() > deadline)
			return false;
		usleep(nap);
		/* On a slow hart, short naps leave reclaim no time at all. */
		nap += nap / 16;
	} while (!renew_reclaimed_pages());
	have_witness(LOOK);
	return true;
}

/* Returns a descriptor that is the file's only one and cannot write, or -1. */
static int make_clean_file(void)
{
	int created = create_on_disk(), file = -1;
	char *text = memset(xcalloc(SIZE, 1), OLD, SIZE);

	if (created >= 0 && write(created, text, SIZE) == SIZE && !fsync(created))
		file = reopen(created, O_RDONLY);
	if (created >= 0)
		close(created);
	free(text);
	return file;
}

const char *try_pressure(void)
{
	pthread_t presser, looker;
	int races = 0, file;

	if (write_file(CGROUP "/cgroup.procs", "0"))
		return "it may not move into a cgroup: run it as root, outside a container";
	file = make_clean_file();
	if (file < 0)
		return "it needs room in /var/tmp: set TMPDIR to a folder on a disk";
	prctl(PR_SET_TIMERSLACK, 1);
	prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
	trial->start = xmap(NULL, SIZE, PROT_NONE, MAP_PRIVATE);

	pressing = true;
	if (pthread_create(&looker, NULL, witness, NULL) ||
	    pthread_create(&presser, NULL, press, NULL))
		die("no thread could be started");
	/* A batch takes tens of microseconds on a board, and ten times that in an emulator. */
	while (races < NR_RACES && race(file, 20 << (trial->turn + races) % 5))
		races++;
	WRITE_ONCE(pressing, false);
	pthread_join(presser, NULL);
	pthread_join(looker, NULL);
	munmap(trial->start, SIZE);
	close(file);
	return races ? NULL : "reclaim took no page: run it on an idle machine";
}

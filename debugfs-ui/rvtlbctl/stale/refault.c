// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reclaim clears a clean PTE and may put the flush off, so the witness can go on reading the
 * old frame. That is harmless until the data gets a new home. Each case gives it one while
 * reclaim is under way, and then the witness must read what the main thread has.
 *
 * A third thread calls MADV_PAGEOUT, on the main thread's hart at the lowest priority. Each
 * time that the main thread wakes, reclaim stands still wherever it is.
 */

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "lib/util.h"
#include "stale/changes.h"
#include "stale/files.h"
#include "sys/cpus.h"
#include "sys/undo.h"

/* They make one batch: they lie under one page table, and Linux 6.12 ends a batch at 31 pages. */
#define SIZE		(30 * SMALL_PAGE)
#define STRIDE		(4 * SMALL_PAGE)
#define NR_RACES	3	/* in the first, a copy-on-write of our own data may flush */
#define MAX_WAIT	10.0	/* seconds, to find reclaim under way */

#define probe(n)	(trial->start + (n) * STRIDE)

struct refault {
	const char *(*prepare)(void);	/* maps clean pages; returns why it could not, or NULL */
	char (*replace)(char *page);	/* returns what its first byte now is */
	bool needs_swap;
};

static int file = -1;
static pid_t writer_pid;
static bool gone[MAX_PROBES], paged_out;
static char expected[MAX_PROBES];

/* The file is open for writing only meanwhile, as when another program updates it. */
static int write_page(char *page, char value, int flags)
{
	static char buffer[SMALL_PAGE] __aligned(SMALL_PAGE);
	int writer = reopen(file, O_WRONLY | flags), err = 0;

	if (writer < 0)
		return errno;
	*buffer = value;
	if (pwrite(writer, buffer, SMALL_PAGE, page - trial->start) < 0)
		err = errno;
	close(writer);
	return err;
}

/* Takes @created, an empty file. Each page of it becomes a folio of its own. */
static int map_file(int created, int write_flags, int protection, int flags)
{
	int err;

	file = reopen(created, O_RDONLY);
	err = file < 0 || ftruncate(created, SIZE) ? errno : 0;
	close(created);
	for (int i = 0; !err && i < MAX_PROBES; i++)
		err = write_page(probe(i), OLD, write_flags);
	if (!err && mmap(trial->start, SIZE, protection, flags | MAP_FIXED, file, 0) == MAP_FAILED)
		err = errno;
	madvise(trial->start, SIZE, MADV_RANDOM);
	return err;
}

static const char *map_memfd(int protection, int flags)
{
	int created = memfd_create("refault", 0), err;

	if (created < 0)
		return "it needs memfd_create(), and so CONFIG_TMPFS";
	err = map_file(created, 0, protection, flags);
	return err ? strerror(err) : NULL;
}

static const char *map_private_file(void)
{
	return map_memfd(PROT_READ | PROT_WRITE, MAP_PRIVATE);
}

static const char *map_shared_file(void)
{
	return map_memfd(PROT_READ, MAP_SHARED);
}

/* Only the probes take up room. */
static const char *map_disk_file(void)
{
	const char *lack = "it needs direct I/O in /var/tmp: set TMPDIR to a folder on a disk";
	int created = create_on_disk();

	return created < 0 || map_file(created, O_DIRECT, PROT_READ, MAP_SHARED) ? lack : NULL;
}

static const char *map_anonymous(int advice)
{
	xmap(trial->start, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED);
	for (size_t at = 0; at < SIZE; at += SMALL_PAGE)
		WRITE_ONCE(trial->start[at], OLD);
	return madvise(trial->start, SIZE, advice) ? strerror(errno) : NULL;
}

/* A page that a read has brought back from swap has a clean PTE. */
static const char *map_swapped(void)
{
	return map_anonymous(MADV_PAGEOUT);
}

static const char *map_freed(void)
{
	return map_anonymous(MADV_FREE);
}

static char by_store(char *page)
{
	WRITE_ONCE(*page, NEW);
	return NEW;
}

/* After MADV_FREE this maps the page of zeros, and allocates nothing. */
static char by_load(char *page)
{
	return READ_ONCE(*page);
}

static char write_or_die(char *page, int flags)
{
	int err = write_page(page, NEW, flags);

	if (err)
		die("cannot write to a temporary file: %s", strerror(err));
	return NEW;
}

static char by_pwrite(char *page)
{
	return write_or_die(page, 0);
}

static char by_direct_write(char *page)
{
	return write_or_die(page, O_DIRECT);
}

/* It was forked beforehand, since fork would flush the witness's hart. */
static _Noreturn void be_writer(void)
{
	char *view = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, reopen(file, O_RDWR), 0);

	if (view == MAP_FAILED)
		die("cannot map a temporary file: %s", strerror(errno));
	for (;;) {
		sem_post(&trial->decoy_done);
		sem_wait(&trial->decoy_begin);
		if (!trial->probes[0])
			_exit(EXIT_SUCCESS);
		WRITE_ONCE(view[trial->probes[0] - trial->start], NEW);
	}
}

static const char *map_with_writer(void)
{
	const char *reason = map_shared_file();

	if (reason)
		return reason;
	writer_pid = undo_fork();
	if (!writer_pid)
		be_writer();
	sem_wait(&trial->decoy_done);
	return NULL;
}

static char by_other_process(char *page)
{
	trial->probes[0] = page;
	sem_post(&trial->decoy_begin);
	sem_wait(&trial->decoy_done);
	return NEW;
}

static void clean_up(void)
{
	if (writer_pid) {
		trial->probes[0] = NULL;
		sem_post(&trial->decoy_begin);
		wait_for(writer_pid);
	}
	if (file >= 0)
		close(file);
	writer_pid = 0;
	file = -1;
	munmap(trial->arena, 2 * HUGE_PAGE);
}

static void *witness(void *unused)
{
	cpus_pin(trial->hart);
	for (int i = 0; i < MAX_PROBES; i++)
		(void)READ_ONCE(*probe(i));
	sem_post(&trial->cached);
	if (trial->hart)
		spin();
	else
		sem_wait(&trial->changed);

	for (int i = 0; i < MAX_PROBES; i++)
		trial->stale |= gone[i] && READ_ONCE(*probe(i)) != expected[i];
	__atomic_store_n(&trial->was_changed, true, __ATOMIC_RELEASE);
	return unused;
}

static void *page_out(void *unused)
{
	give_way();
	sem_wait(&trial->begin);
	madvise(trial->start, SIZE, MADV_PAGEOUT);
	WRITE_ONCE(paged_out, true);
	return unused;
}

static int count_gone(void)
{
	int count = 0;

	for (int i = 0; i < MAX_PROBES; i++) {
		gone[i] = !is_present(probe(i));
		count += gone[i];
	}
	return count;
}

/* Returns how many probes had gone when they were replaced, or all if reclaim had ended. */
static int race(const struct refault *refault)
{
	unsigned int nap = 16;	/* microseconds */
	pthread_t looker, pager;
	bool ended;
	int count;

	for (size_t at = 0; at < SIZE; at += SMALL_PAGE)
		(void)READ_ONCE(trial->start[at]);
	/* After a fork, the first write to what this touches would flush the witness's hart. */
	count_gone();
	paged_out = false;
	trial->spin_over = 0;
	trial->was_changed = false;
	/* The witness comes last, since to map a thread's stack may flush its hart. */
	if (pthread_create(&pager, NULL, page_out, NULL) ||
	    pthread_create(&looker, NULL, witness, NULL))
		die("no thread could be started");
	sem_wait(&trial->cached);
	sem_post(&trial->begin);

	do {
		usleep(nap);
		/* On a slow hart, short naps leave reclaim no time at all. */
		nap += nap / 16;
		ended = READ_ONCE(paged_out);
		count = count_gone();
	} while (!count && !ended);
	for (int i = 0; i < MAX_PROBES; i++)
		if (gone[i])
			expected[i] = refault->replace(probe(i));

	/* To sleep before the witness has looked would let reclaim go on to its flush. */
	__atomic_store_n(&trial->spin_over, 1, __ATOMIC_RELEASE);
	while (trial->hart && !__atomic_load_n(&trial->was_changed, __ATOMIC_ACQUIRE))
		;
	if (!trial->hart)
		sem_post(&trial->changed);
	pthread_join(looker, NULL);
	pthread_join(pager, NULL);
	return count && ended ? MAX_PROBES : count;
}

const char *try_refault(const struct refault *refault)
{
	double deadline = now() + MAX_WAIT;
	const char *reason;
	struct sysinfo system;
	int count, races = 0;

	if (refault->needs_swap && (sysinfo(&system) || !system.totalswap))
		return NO_SWAP;
	prctl(PR_SET_TIMERSLACK, 1);
	prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);

	do {
		trial->arena = xmap(NULL, 2 * HUGE_PAGE, PROT_NONE, MAP_PRIVATE);
		trial->start = trial->arena + (-(uintptr_t)trial->arena & (HUGE_PAGE - 1));
		reason = refault->prepare();
		count = reason ? 0 : race(refault);
		clean_up();
		races += count && count < MAX_PROBES;
	} while (count && races < NR_RACES && !trial->stale && now() < deadline);

	if (reason || races || trial->stale)
		return reason;
	if (!count)
		return refault->needs_swap ? NO_SWAP : "MADV_PAGEOUT took no page";
	return "reclaim ended too soon: run it on an idle machine";
}

#define REFAULT(its_name, ...) \
	{ .name = "refault-" its_name, .refault = &(const struct refault) { __VA_ARGS__ } }

const struct change refaults[] = {
	REFAULT("private", map_private_file, by_store, false),
	REFAULT("swap", map_swapped, by_store, true),
	REFAULT("shared", map_with_writer, by_other_process, true),
	REFAULT("pwrite", map_shared_file, by_pwrite, true),
	REFAULT("direct", map_disk_file, by_direct_write, false),
	REFAULT("free", map_freed, by_store, false),
	REFAULT("zero", map_freed, by_load, false),
	{ }
};

// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: reuse HART SPACES PAGES[:napot|:code] STEP... [-- STEP...]
 *
 * Give the judge something to see. Each of SPACES processes writes its PAGES at
 * 0x40000000, on HART and on hart 0. Each then takes the STEPs on hart 0, and the last
 * one those after "--" too. Then, last first, each tries to write its pages again.
 * With ":code" each page has code in it too, which is run after each write.
 *
 *   mprotect, dontneed, munmap	of the pages; the last frees their table
 *   mremap			moves their table
 *   rewrite			changes the code
 *   replug			takes HART offline, and brings it back
 *   =TEXT			goes to rvtlb's config file
 *   TEXT			goes to the helper module
 */

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/code.h"
#include "sys/cpus.h"
#include "tell.h"
#include "try.h"

#define PAGE		4096L
#define TABLE		(512 * PAGE)
#define MEMORY		((char *)0x40000000)
#define CODE		(MEMORY + 64)
#define MAX_SPACES	8

/* A flush of the kernel's own could come between, and hide a mistake in one round. */
#define ROUNDS		4

static struct turns {
	sem_t begin[MAX_SPACES], end;
} *turns;

static long hart, nr_spaces, size;
static int map_flags = MAP_PRIVATE | MAP_FIXED;
static bool has_code;

/* Backwards: the fault on a first page that was flushed may flush the rest. */
static void write_pages_on(int where)
{
	cpus_pin(where);
	for (long at = size - PAGE; at >= 0; at -= PAGE) {
		try_access(MEMORY + at, true);
		if (has_code)
			code_run(CODE + at);
	}
}

static void write_code(void)
{
	static unsigned char version;

	version++;
	for (long at = 0; at < size; at += PAGE)
		code_write(CODE + at, version);
	code_publish(MEMORY, size);
}

#define ENOTSUPP	524	/* the kernel's own, which libc lacks */

static void replug(void)
{
	char *path = xasprintf("/sys/devices/system/cpu/cpu%ld/online", hart);

	tell(path, "0");
	/* The hart cannot start until the firmware has stopped it, and nothing waits for that. */
	for (double end = now() + 60; write_file(path, "1") == ENOTSUPP && now() < end;)
		usleep(20000);
	tell(path, "1");
	free(path);
}

static void take_step(const char *step)
{
	long failed = 0;

	if (!strcmp(step, "mprotect"))
		failed = mprotect(MEMORY, size, PROT_READ);
	else if (!strcmp(step, "dontneed"))
		failed = madvise(MEMORY, size, MADV_DONTNEED);
	else if (!strcmp(step, "munmap"))
		failed = munmap(MEMORY, size);
	else if (!strcmp(step, "mremap"))
		failed = mremap(MEMORY, size, size, MREMAP_MAYMOVE | MREMAP_FIXED,
				MEMORY + 2 * TABLE) == MAP_FAILED;
	else if (!strcmp(step, "rewrite"))
		write_code();
	else if (!strcmp(step, "replug"))
		replug();
	else if (*step == '=')
		tell(RVTLB "config", step + 1);
	else
		tell(HELPER, step);
	if (failed)
		die("%s: %s", step, strerror(errno));
}

static void next_turn(int space)
{
	sem_post(&turns->end);
	sem_wait(&turns->begin[space]);
}

static _Noreturn void be_space(int space, char **steps)
{
	survive_faults();
	/* The first signal copies a page of the stack, and so flushes. */
	try_access(MEMORY, true);
	xmap(MEMORY, size, PROT_READ | PROT_WRITE | (has_code ? PROT_EXEC : 0), map_flags);
	if (has_code)
		write_code();
	write_pages_on(0);
	next_turn(space);

	write_pages_on(hart);
	write_pages_on(0);
	/* For HART to be idle. */
	usleep(10000);
	next_turn(space);

	for (; *steps; steps++)
		if (strcmp(*steps, "--"))
			take_step(*steps);
		else if (space < nr_spaces - 1)
			break;
	next_turn(space);

	write_pages_on(hart);
	write_pages_on(0);
	next_turn(space);
	_exit(EXIT_SUCCESS);
}

static void give_turn(int space)
{
	sem_post(&turns->begin[space]);
	sem_wait(&turns->end);
}

static void on_early_end(int signal)
{
	_exit(signal);
}

static void play_round(char **steps)
{
	pid_t children[MAX_SPACES];

	signal(SIGCHLD, on_early_end);
	for (int space = 0; space < nr_spaces; space++) {
		children[space] = fork();
		if (!children[space])
			be_space(space, steps);
		sem_wait(&turns->end);
	}
	tell(HELPER, "settle");
	for (int turn = 0; turn < 2 * nr_spaces; turn++)
		give_turn(turn % nr_spaces);
	for (int space = nr_spaces - 1; space >= 0; space--)
		give_turn(space);

	signal(SIGCHLD, SIG_DFL);
	for (int space = 0; space < nr_spaces; space++) {
		sem_post(&turns->begin[space]);
		wait_for(children[space]);
	}
}

int main(int argc, char **argv)
{
	if (argc < 5)
		die_usage("usage: reuse HART SPACES PAGES[:napot|:code] STEP... [-- STEP...]");

	if (strstr(argv[3], ":napot"))
		map_flags |= MAP_HUGETLB | 16 << MAP_HUGE_SHIFT;
	has_code = strstr(argv[3], ":code");
	hart = parse_number("HART", argv[1], 0, cpus_count() - 1);
	nr_spaces = parse_number("SPACES", argv[2], 1, MAX_SPACES);
	size = parse_number("PAGES", strtok(argv[3], ":"), 1, TABLE / PAGE) * PAGE;

	turns = xmap(NULL, sizeof(*turns), PROT_READ | PROT_WRITE, MAP_SHARED);
	sem_init(&turns->end, true, 0);
	for (int space = 0; space < nr_spaces; space++)
		sem_init(&turns->begin[space], true, 0);

	cpus_pin(0);
	for (int round = 0; round < ROUNDS; round++)
		play_round(argv + 4);
	return 0;
}

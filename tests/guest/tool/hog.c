// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: hog [alone]
 *
 * Keep kswapd at work until killed, by filling memory with pages that it may drop.
 * Unless it is alone, a process on hart 1 reads some such pages of its own as they go, and
 * prints a line each time that it has lost one.
 */

#include <sys/mman.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/cpus.h"
#include "sys/undo.h"

#define PAGE	4096L
#define CHUNK	(64 * PAGE)

static void fill(char *chunk)
{
	for (long at = 0; at < CHUNK; at += PAGE)
		WRITE_ONCE(chunk[at], 1);
	madvise(chunk, CHUNK, MADV_FREE);
}

/* Returns whether all still have their data. */
static bool read_all(const char *chunk)
{
	bool all = true;

	for (long at = 0; at < CHUNK; at += PAGE)
		all &= READ_ONCE(chunk[at]);
	return all;
}

static _Noreturn void read_until_lost(void)
{
	unsigned char resident;
	char *chunk = xmap(NULL, CHUNK, PROT_READ | PROT_WRITE, MAP_PRIVATE);

	cpus_pin(1);
	for (;;) {
		fill(chunk);
		if (!read_all(chunk))
			continue;
		/* Reclaim keeps a page that is in use, so they rest until it has begun. */
		while (!mincore(chunk, PAGE, &resident) && resident & 1)
			;
		while (read_all(chunk))
			;
		if (write(STDOUT_FILENO, "lost\n", 5) < 0)
			_exit(1);
	}
}

int main(int argc, char **argv)
{
	long size = 2 * sysconf(_SC_PHYS_PAGES) * PAGE / CHUNK * CHUNK;
	char *memory;

	(void)argv;
	if (argc == 1 && !undo_fork())
		read_until_lost();

	cpus_pin(0);
	memory = xmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE);
	for (long at = 0; ; at = (at + CHUNK) % size)
		fill(memory + at);
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: hog [FILE]
 *
 * Keep kswapd at work until killed, by filling memory with pages that it may drop.
 *
 * Given a FILE that is larger than memory, it fills memory with that, whose flushes can be
 * batched. A process on hart 1 then reads the file's first pages as they go, and prints a line
 * each time that it has lost one.
 */

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/cpus.h"
#include "sys/undo.h"

#define PAGE	4096L
#define CHUNK	(64 * PAGE)

static void read_all(const char *chunk)
{
	for (long at = 0; at < CHUNK; at += PAGE)
		(void)READ_ONCE(chunk[at]);
}

static _Noreturn void read_until_lost(int file, char *chunk)
{
	unsigned char resident;

	cpus_pin(1);
	for (;;) {
		/*
		 * Start with new pages. One that came back soon after its eviction is on the active
		 * list, which reclaim need never scan while the rest of the file streams by.
		 */
		madvise(chunk, CHUNK, MADV_DONTNEED);
		posix_fadvise(file, 0, CHUNK, POSIX_FADV_DONTNEED);
		read_all(chunk);
		while (!mincore(chunk, PAGE, &resident) && resident & 1)
			;
		/* It has left the page cache, and is freed a little later. */
		for (double end = now() + 0.1; now() < end;)
			read_all(chunk);
		if (write(STDOUT_FILENO, "lost\n", 5) < 0)
			_exit(1);
	}
}

static _Noreturn void fill_from_file(const char *path)
{
	int file = open(path, O_RDONLY);
	long size = lseek(file, 0, SEEK_END);
	char *memory = mmap(NULL, size, PROT_READ, MAP_SHARED, file, 0);

	if (memory == MAP_FAILED)
		die("cannot map %s", path);
	if (!undo_fork())
		read_until_lost(file, memory);
	cpus_pin(0);
	/* It maps nothing: each madvise() would flush the batches that had its pages. */
	for (;;)
		for (long at = CHUNK; at < size; at += CHUNK)
			readahead(file, at, CHUNK);
}

int main(int argc, char **argv)
{
	long size = 2 * sysconf(_SC_PHYS_PAGES) * PAGE / CHUNK * CHUNK;
	char *memory;

	if (argc > 1)
		fill_from_file(argv[1]);

	cpus_pin(0);
	memory = xmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE);
	for (long at = 0; ; at = (at + PAGE) % size) {
		WRITE_ONCE(memory[at], 1);
		if ((at + PAGE) % CHUNK == 0)
			madvise(memory + at + PAGE - CHUNK, CHUNK, MADV_FREE);
	}
}

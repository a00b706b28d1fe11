// SPDX-License-Identifier: GPL-2.0-only

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/util.h"
#include "workloads/migration.h"

#define COMPACT		"/proc/sys/vm/compact_memory"
#define MIN_FILLER	(4UL << 20)

const char *compaction_unsupported(void)
{
	return access(COMPACT, W_OK) ? "root, and CONFIG_COMPACTION" : NULL;
}

static void fill(char *start, size_t size, char value)
{
	size_t page_size = sysconf(_SC_PAGESIZE);

	madvise(start, size, MADV_NOHUGEPAGE);
	for (size_t at = 0; at < size; at += page_size)
		WRITE_ONCE(start[at], value);
}

/*
 * Compaction moves pages from the bottom of a zone into the holes at its top, and the
 * allocator hands out those holes first. So a filler takes them while we allocate.
 */
void place_for_compaction(char *start, size_t size, char value)
{
	char *filler = xmap(NULL, size + MIN_FILLER, PROT_READ | PROT_WRITE, MAP_PRIVATE);

	madvise(start, size, MADV_DONTNEED);
	fill(filler, size + MIN_FILLER, 1);
	fill(start, size, value);
	munmap(filler, size + MIN_FILLER);
}

void compact_memory(void)
{
	int err = write_file(COMPACT, "1");

	if (err)
		die(COMPACT ": %s", strerror(err));
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * Compaction moves the lowest pages of a zone into the holes of higher pageblocks, and
 * leaves a pageblock alone that is all free. So we allocate a pool, and give its lowest
 * pages to the caller. Of the rest we keep one page in each pageblock.
 */

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/undo.h"
#include "workloads/migration.h"

#define COMPACT		"/proc/sys/vm/compact_memory"
#define PCP_FRACTION	"/proc/sys/vm/percpu_pagelist_high_fraction"
#define PAGE		4096UL
#define PAGEBLOCK	512	/* pages */
#define MORE_PAGES	(3UL * PAGEBLOCK)
#define FRAME_MASK	((1ULL << 55) - 1)	/* of an entry in pagemap */

static char *pool, *usual_fraction;
static size_t pool_pages;

const char *compaction_unsupported(void)
{
	return access(COMPACT, W_OK) ? "root, and CONFIG_COMPACTION" : NULL;
}

/* A page that stays on a per-CPU list is no hole, so those lists are kept short. */
void compaction_begin(void)
{
	if (!usual_fraction) {
		usual_fraction = read_file(PCP_FRACTION);
		if (usual_fraction)
			undo_add(PCP_FRACTION, usual_fraction);
	}
	if (usual_fraction)
		undo_write(PCP_FRACTION, "1000000");
}

void compaction_end(void)
{
	if (usual_fraction)
		undo_write(PCP_FRACTION, usual_fraction);
}

static void fill(char *start, size_t size, char value)
{
	madvise(start, size, MADV_NOHUGEPAGE);
	for (size_t at = 0; at < size; at += PAGE)
		WRITE_ONCE(start[at], value);
}

void read_frames(const char *start, size_t pages, uint64_t *frames)
{
	int pagemap = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);

	if (pagemap < 0 || pread(pagemap, frames, pages * sizeof(*frames),
				 (off_t)((uintptr_t)start / PAGE * sizeof(*frames))) < 0)
		die("/proc/self/pagemap: %s", strerror(errno));
	close(pagemap);
	for (size_t i = 0; i < pages; i++)
		frames[i] &= FRAME_MASK;
}

static int by_frame(const void *a, const void *b)
{
	return (*(const uint64_t *)a > *(const uint64_t *)b) -
	       (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* In runs, since each call is a flush. */
static void free_pages(const bool *chosen)
{
	for (size_t i = 0, first = 0; i <= pool_pages; i++) {
		if (i < pool_pages && chosen[i])
			continue;
		if (first < i)
			madvise(pool + first * PAGE, (i - first) * PAGE, MADV_DONTNEED);
		first = i + 1;
	}
}

void place_for_compaction(char *start, size_t size, char value)
{
	uint64_t *frames, *sorted;
	bool *chosen;

	madvise(start, size, MADV_DONTNEED);
	pool_pages = 2 * size / PAGE + MORE_PAGES;
	pool = xmap(NULL, pool_pages * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE);
	fill(pool, pool_pages * PAGE, 1);
	frames = xcalloc(pool_pages, sizeof(*frames));
	sorted = xcalloc(pool_pages, sizeof(*sorted));
	read_frames(pool, pool_pages, frames);
	memcpy(sorted, frames, pool_pages * sizeof(*sorted));
	qsort(sorted, pool_pages, sizeof(*sorted), by_frame);
	chosen = xcalloc(pool_pages, sizeof(*chosen));

	/* The allocator hands out first what was freed last. */
	for (size_t i = 0; i < pool_pages; i++)
		chosen[i] = frames[i] < sorted[size / PAGE];
	free_pages(chosen);
	fill(start, size, value);

	for (size_t i = 0; i < pool_pages; i++) {
		const uint64_t *at = bsearch(&frames[i], sorted, pool_pages, sizeof(*at), by_frame);

		chosen[i] = !at || at == sorted || at[-1] / PAGEBLOCK == *at / PAGEBLOCK;
	}
	free_pages(chosen);
	free(frames);
	free(sorted);
	free(chosen);
}

void compact_memory(void)
{
	int err = write_file(COMPACT, "1");

	if (err)
		die(COMPACT ": %s", strerror(err));
	munmap(pool, pool_pages * PAGE);
}

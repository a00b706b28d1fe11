// SPDX-License-Identifier: GPL-2.0-only
/* Each operation finds its arena mapped and filled. */

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/code.h"
#include "sys/siblings.h"
#include "sys/thp.h"
#include "sys/undo.h"
#include "workloads/crowd.h"
#include "workloads/migration.h"
#include "workloads/operations.h"

#define PTRS_PER_TABLE	512

static void advise(struct arena *arena, int advice)
{
	if (madvise(arena->memory, arena->size, advice))
		die("madvise: %s", strerror(errno));
}

static void op_reclaim(struct arena *arena)
{
	arena_read(arena);
	advise(arena, MADV_PAGEOUT);
}

/* Recent kernels make a writable PTE dirty at once if its page is, and a dirty PTE ends a batch. */
static void make_read_only(struct arena *arena)
{
	arena_protect(arena, PROT_READ);
}

static void op_dontneed(struct arena *arena)
{
	arena_write(arena);
	advise(arena, MADV_DONTNEED);
}

static void op_reclaim_dirty(struct arena *arena)
{
	arena_write(arena);
	advise(arena, MADV_PAGEOUT);
}

/* The child has to outlive the writes, or there would be nothing to copy. */
static void op_cow(struct arena *arena)
{
	pid_t child = undo_fork();

	if (!child)
		for (;;)
			pause();
	arena_write(arena);
	kill(child, SIGKILL);
	wait_for(child);
}

static void unmap(struct arena *arena)
{
	if (munmap(arena->memory, arena->size))
		die("munmap: %s", strerror(errno));
}

/* Nothing else in the process maps memory meanwhile, so the hole stays ours. */
static void op_map_and_unmap(struct arena *arena)
{
	arena_map(arena, MAP_PRIVATE);
	arena_write(arena);
	unmap(arena);
}

/* The partner inherits our hart. */
static void start_partner(struct arena *arena)
{
	int there[2], back[2];
	char byte;

	make_pipe(there);
	make_pipe(back);
	if (!undo_fork()) {
		while (read(there[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1)
			;
		_exit(EXIT_FAILURE);
	}
	close(back[1]);
	arena->to_partner = there[1];
	arena->from_partner = back[0];
}

static void op_bounce(struct arena *arena)
{
	if (write(arena->to_partner, arena->memory, 1) != 1 ||
	    read(arena->from_partner, arena->memory, 1) != 1)
		die("a process of the workload has gone");
}

/* The arena, and the rest of the page tables that it is in. */
static struct arena whole_tables(const struct arena *arena)
{
	struct arena whole = *arena;

	whole.size = roundup(arena->size, arena->page_size * PTRS_PER_TABLE);
	return whole;
}

static void move_to_own_tables(struct arena *arena)
{
	unmap(arena);
	arena->memory = arena_reserve(arena->size, arena->page_size * PTRS_PER_TABLE);
}

static void op_unmap(struct arena *arena)
{
	struct arena whole = whole_tables(arena);

	unmap(&whole);
	arena_map(&whole, MAP_PRIVATE);
	arena_write(arena);
}

static void op_spawn(struct arena *arena)
{
	pid_t child = undo_fork();

	(void)arena;
	if (!child)
		_exit(EXIT_SUCCESS);
	wait_for(child);
}

static void allow_code(struct arena *arena)
{
	arena_protect(arena, PROT_READ | PROT_WRITE | PROT_EXEC);
}

/* Each operation's code differs from the last's, so that stale instructions show. */
static void op_jit(struct arena *arena)
{
	static unsigned char value;

	value++;
	advise(arena, MADV_DONTNEED);
	for (size_t at = 0; at < arena->size; at += arena->page_size)
		code_write(arena->memory + at, value);
	code_publish(arena->memory, arena->size);
	for (size_t at = 0; at < arena->size; at += arena->page_size)
		if (code_run(arena->memory + at) != value)
			die("jit has run stale instructions: do not use these settings here");
}

static void op_migrate(struct arena *arena)
{
	place_for_compaction(arena->memory, arena->size, 1);
	compact_memory();
}

/* A file in memory that has only folios of a page table's size; or -1. */
static int make_huge_file(size_t size, size_t folio)
{
	int file = memfd_create("file-fault", 0), tries = 3;
	char *at = arena_reserve(size, folio);

	if (file >= 0 && !ftruncate(file, (off_t)size) &&
	    mmap(at, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED) {
		memset(at, 1, size);
		while (tries && madvise(at, size, COLLAPSE))
			tries--;
	} else {
		tries = 0;
	}
	munmap(at, size);
	if (!tries && file >= 0)
		close(file);
	return tries ? file : -1;
}

static const char *lacks_huge_files(void)
{
	size_t folio = sysconf(_SC_PAGESIZE) * PTRS_PER_TABLE;
	int file = make_huge_file(folio, folio);

	if (file >= 0)
		close(file);
	return file < 0 ? "a memfd of huge pages, and so CONFIG_TRANSPARENT_HUGEPAGE" : NULL;
}

/* It is mapped one page off a table's boundary, so that each page gets a PTE of its own. */
static void start_file(struct arena *arena)
{
	size_t folio = arena->page_size * PTRS_PER_TABLE;

	unmap(arena);
	arena->file = make_huge_file(roundup(arena->size, folio), folio);
	if (arena->file < 0)
		die("file-fault found no free huge pages: lower pages=");
	arena->memory = arena_reserve(arena->size + folio, folio) + arena->page_size;
}

static void op_file_fault(struct arena *arena)
{
	if (mmap(arena->memory, arena->size, PROT_READ, MAP_SHARED | MAP_FIXED, arena->file,
		 0) == MAP_FAILED)
		die("mmap: %s", strerror(errno));
	arena_read(arena);
	unmap(arena);
}

static sem_t wake_sleeper, wake_caller;

static void answer_call(int hart)
{
	(void)hart;
	if (!sem_wait(&wake_sleeper))
		sem_post(&wake_caller);
}

static void start_sleeper(struct arena *arena)
{
	(void)arena;
	sem_init(&wake_sleeper, 0, 0);
	sem_init(&wake_caller, 0, 0);
	siblings_start(1, 1, answer_call);
}

static void op_wake(struct arena *arena)
{
	(void)arena;
	sem_post(&wake_sleeper);
	while (sem_wait(&wake_caller))
		;
}

const struct workload_type workload_types[] = {
	{
		.name = "reclaim",
		.operation = "read each page of a shared mapping, then MADV_PAGEOUT; needs swap",
		.pages = 512,
		.siblings = SIBLINGS_ASLEEP,
		.shared = true,
		.needs_swap = true,
		.operate = op_reclaim,
	}, {
		.name = "mprotect",
		.operation = "turn write access off, then on",
		.pages = 1,
		.siblings = SIBLINGS_ASLEEP,
		.operate = arena_flip,
	}, {
		.name = "dontneed",
		.operation = "write each page, then MADV_DONTNEED, as allocators do",
		.pages = 3,
		.siblings = SIBLINGS_ASLEEP,
		.operate = op_dontneed,
	}, {
		.name = "reclaim-dirty",
		.operation = "as reclaim, but write each page",
		.pages = 256,
		.siblings = SIBLINGS_ASLEEP,
		.shared = true,
		.needs_swap = true,
		.operate = op_reclaim_dirty,
	}, {
		.name = "reclaim-clean",
		.operation = "as reclaim, but the mapping is read-only",
		.pages = 512,
		.siblings = SIBLINGS_ASLEEP,
		.shared = true,
		.needs_swap = true,
		.prepare = make_read_only,
		.operate = op_reclaim,
	}, {
		.name = "cow",
		.operation = "fork, write each page, and end the child",
		.pages = 256,
		.siblings = SIBLINGS_ASLEEP,
		.operate = op_cow,
	}, {
		.name = "switch",
		.operation = "bounce a byte off another process on the same hart",
		.pages = 1,
		.siblings = SIBLINGS_NONE,
		.prepare = start_partner,
		.operate = op_bounce,
	}, {
		.name = "fault",
		.operation = "map memory, write each page, and unmap it",
		.pages = 2048,
		.folio = 1 << 20,
		.siblings = SIBLINGS_NONE,
		.operate = op_map_and_unmap,
	}, {
		.name = "munmap",
		.operation = "as fault; the figure is how fast siblings read their own pages",
		.pages = 32,
		.working_set = 128,
		.siblings = SIBLINGS_BUSY,
		.has_readers = true,
		.operate = op_map_and_unmap,
	}, {
		.name = "refill",
		.operation = "as fault, and then read a working set",
		.pages = 32,
		.working_set = 128,
		.siblings = SIBLINGS_NONE,
		.operate = op_map_and_unmap,
	}, {
		.name = "unmap",
		.operation = "unmap a region with a page table of its own, map it and write",
		.pages = 1,
		.siblings = SIBLINGS_ASLEEP,
		.prepare = move_to_own_tables,
		.operate = op_unmap,
	}, {
		.name = "spawn",
		.operation = "fork a child that exits",
		.pages = 1,
		.siblings = SIBLINGS_ASLEEP,
		.operate = op_spawn,
	}, {
		.name = "jit",
		.operation = "drop its pages, write code into each, and run that",
		.pages = 3,
		.siblings = SIBLINGS_ASLEEP,
		.makes_code = true,
		.prepare = allow_code,
		.operate = op_jit,
	}, {
		.name = "wake",
		.operation = "wake a thread on another hart, and sleep until it wakes us",
		.pages = 1,
		.siblings = SIBLINGS_NONE,
		.has_own_sibling = true,
		.prepare = start_sleeper,
		.operate = op_wake,
	}, {
		.name = "crowd",
		.operation = "many processes mprotect; a bystander then wakes where they have run",
		.pages = 1,
		.working_set = 256,
		.processes = 8,
		.siblings = SIBLINGS_NONE,
		.has_own_sibling = true,
		.prepare = crowd_start,
		.operate = op_bounce,
		.finish = crowd_stop,
	}, {
		.name = "migrate",
		.operation = "write new pages, and compact all memory; needs root",
		.pages = 512,
		.siblings = SIBLINGS_ASLEEP,
		.compacts = true,
		.lacks = compaction_unsupported,
		.operate = op_migrate,
	}, {
		.name = "file-fault",
		.operation = "map a file of large folios, read each page, and unmap it",
		.pages = 2048,
		.siblings = SIBLINGS_NONE,
		.shared = true,
		.lacks = lacks_huge_files,
		.prepare = start_file,
		.operate = op_file_fault,
	},
	{ }
};

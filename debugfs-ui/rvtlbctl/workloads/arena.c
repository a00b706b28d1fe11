// SPDX-License-Identifier: GPL-2.0-only

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "lib/util.h"
#include "workloads/arena.h"

void arena_map(struct arena *arena, int flags)
{
	xmap(arena->memory, arena->size, PROT_READ | PROT_WRITE, flags | MAP_FIXED);
	madvise(arena->memory, arena->size, arena->large_folios ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

void arena_write(struct arena *arena)
{
	for (size_t at = 0; at < arena->size; at += arena->page_size)
		WRITE_ONCE(arena->memory[at], 1);
}

char *arena_reserve(size_t size, size_t align)
{
	char *guarded = xmap(NULL, roundup(size, align) + 2 * align, PROT_NONE, MAP_PRIVATE);

	return guarded + align - (uintptr_t)guarded % align;
}

struct arena arena_make(long pages, long folio, int flags)
{
	struct arena arena = { .page_size = sysconf(_SC_PAGESIZE), .large_folios = folio };

	arena.size = pages * arena.page_size;
	arena.memory = arena_reserve(arena.size, MAX((size_t)folio, arena.page_size));
	arena_map(&arena, flags);
	arena_write(&arena);
	return arena;
}

void arena_read(struct arena *arena)
{
	for (size_t at = 0; at < arena->size; at += arena->page_size)
		(void)READ_ONCE(arena->memory[at]);
}

void arena_protect(struct arena *arena, int protection)
{
	if (mprotect(arena->memory, arena->size, protection))
		die("mprotect: %s", strerror(errno));
}

void arena_flip(struct arena *arena)
{
	arena_protect(arena, PROT_READ);
	arena_protect(arena, PROT_READ | PROT_WRITE);
}

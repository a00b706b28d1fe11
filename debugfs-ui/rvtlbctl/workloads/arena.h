/* SPDX-License-Identifier: GPL-2.0-only */
/* A workload's memory, in the process that runs it. */
#ifndef RVTLBCTL_ARENA_H
#define RVTLBCTL_ARENA_H

#include <stdbool.h>
#include <stddef.h>

struct arena {
	char *memory;
	size_t size;
	size_t page_size;
	bool large_folios;
	int to_partner, from_partner;	/* pipes, for "switch" and "crowd" */
	int file;			/* for "file-fault" */
	long processes, working_set;	/* the keys, for "crowd" */
};

/* Addresses for @size bytes in whole units of @align, with a guard on either side. */
char *arena_reserve(size_t size, size_t align);

/*
 * An arena that is mapped with @flags and filled, in folios of @folio bytes if that is not 0.
 * It has a guard on either side, so that it merges with no other mapping and keeps its tables.
 */
struct arena arena_make(long pages, long folio, int flags);

/* Map fresh memory at the arena's own address. */
void arena_map(struct arena *arena, int flags);

/* Read or write each page, in a way that the compiler may not drop. */
void arena_read(struct arena *arena);
void arena_write(struct arena *arena);

/* mprotect() it, or die. */
void arena_protect(struct arena *arena, int protection);

/* Turn write access off, then on. */
void arena_flip(struct arena *arena);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Having compaction migrate some pages, which needs no second NUMA node. */
#ifndef RVTLBCTL_MIGRATION_H
#define RVTLBCTL_MIGRATION_H

#include <stddef.h>
#include <stdint.h>

/* Why this machine cannot be asked to compact its memory, or NULL. */
const char *compaction_unsupported(void);

/* Put the page frame of each of the @pages from @start into @frames, or die. */
void read_frames(const char *start, size_t pages, uint64_t *frames);

/* Before and after the calls below, in the parent of the process that makes them. */
void compaction_begin(void);
void compaction_end(void);

/*
 * Put new pages at the @size bytes from @start, which are private and anonymous, and write
 * @value to the first byte of each. They are pages that compaction is likely to move.
 */
void place_for_compaction(char *start, size_t size, char value);

/* After that, compact all memory, or die. */
void compact_memory(void);

#endif

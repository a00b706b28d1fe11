/* SPDX-License-Identifier: GPL-2.0-only */
/* Having compaction migrate some pages, which needs no second NUMA node. */
#ifndef RVTLBCTL_MIGRATION_H
#define RVTLBCTL_MIGRATION_H

#include <stddef.h>

/* Why this machine cannot be asked to compact its memory, or NULL. */
const char *compaction_unsupported(void);

/*
 * Put new pages at the @size bytes from @start, which are private and anonymous, and write
 * @value to the first byte of each. They are pages that compaction is likely to move.
 */
void place_for_compaction(char *start, size_t size, char value);

/* Compact all memory, or die. */
void compact_memory(void);

#endif

// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: refaults
 *
 * Fault 16 folios of 16 pages in, each at its last page. Print how many of those
 * accesses, by the judge, could fault again for want of a fence.
 */

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>

#include "lib/util.h"
#include "workloads/operations.h"
#include "plugin/marks.h"
#include "sys/cpus.h"
#include "sys/thp.h"

#define PAGE	4096
#define FOLIO	(16 * PAGE)

int main(void)
{
	static struct answer before, after;
	struct arena arena;

	cpus_pin(0);
	thp_choose(FOLIO);
	arena = arena_make(16 * FOLIO / PAGE, FOLIO, MAP_PRIVATE);
	arena_map(&arena, MAP_PRIVATE);

	set_mark(MARK_COUNTS, &after);
	set_mark(MARK_COUNTS, &before);
	for (size_t at = FOLIO - PAGE; at < arena.size; at += FOLIO)
		WRITE_ONCE(arena.memory[at], 1);
	set_mark(MARK_COUNTS, &after);
	printf("%" PRIu64 "\n",
	       after.harts[after.this_hart].refaults - before.harts[after.this_hart].refaults);
	return 0;
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * The processes are a ring of pipes, round which one byte goes. If one of them ends,
 * those after it read the end of a file and do so too.
 */

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/cpus.h"
#include "sys/undo.h"
#include "workloads/crowd.h"

static _Noreturn void take_turns(struct arena *arena, void (*turn)(struct arena *arena),
				 int from, int to)
{
	char byte;

	while (read(from, &byte, 1) == 1) {
		turn(arena);
		if (write(to, &byte, 1) != 1)
			break;
	}
	_exit(EXIT_SUCCESS);
}

/* It comes last in the ring, so far. */
static void add_process(struct arena *arena, bool is_bystander)
{
	struct arena own = *arena;
	int next[2];

	make_pipe(next);
	if (!undo_fork()) {
		close(arena->to_partner);
		close(next[0]);
		cpus_pin(1);
		if (is_bystander) {
			own = arena_make(arena->working_set, 0, MAP_PRIVATE);
			take_turns(&own, arena_read, arena->from_partner, next[1]);
		}
		arena_write(&own);
		cpus_pin(0);
		take_turns(&own, arena_flip, arena->from_partner, next[1]);
	}
	close(arena->from_partner);
	close(next[1]);
	arena->from_partner = next[0];
}

void crowd_start(struct arena *arena)
{
	int first[2];

	make_pipe(first);
	arena->from_partner = first[0];
	arena->to_partner = first[1];
	for (long i = 0; i <= arena->processes; i++)
		add_process(arena, i == arena->processes);
}

void crowd_stop(struct arena *arena)
{
	close(arena->to_partner);
	while (wait(NULL) > 0 || errno == EINTR)
		;
}

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The workload "crowd". Many processes have run on the second hart, and now flush on
 * the first. A bystander, which has no part in that, then wakes on the second.
 */
#ifndef RVTLBCTL_CROWD_H
#define RVTLBCTL_CROWD_H

#include "workloads/arena.h"

/*
 * Start the processes, each with a copy of @arena, and the bystander. A byte that is sent
 * to the partner has each process do arena_flip() in turn. It comes back once the
 * bystander has read its working set.
 */
void crowd_start(struct arena *arena);

/* End them all, and wait for that. */
void crowd_stop(struct arena *arena);

#endif

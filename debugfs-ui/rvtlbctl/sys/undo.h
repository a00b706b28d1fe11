/* SPDX-License-Identifier: GPL-2.0-only */
/* Putting back what a run changed, however the run ends. */
#ifndef RVTLBCTL_UNDO_H
#define RVTLBCTL_UNDO_H

#include <stdbool.h>
#include <sys/types.h>

bool undo_has(const char *path);
void undo_add(const char *path, const char *text);
void undo_add_rmdir(const char *path);
void undo_kill_group(pid_t leader);
pid_t undo_fork(void);

void lock_machine(void);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Putting back what a run changed, however the run ends. */
#ifndef RVTLBCTL_UNDO_H
#define RVTLBCTL_UNDO_H

#include <stdbool.h>
#include <sys/types.h>

/* Whether something is to be written to @path already. */
bool undo_has(const char *path);

/* Write @text to @path when the program ends. Call it before making the change. */
void undo_add(const char *path, const char *text);

/* Remove that directory when the program ends. */
void undo_add_rmdir(const char *path);

/* The process group that is not to outlive us, or 0 for none. */
void undo_kill_group(pid_t leader);

/* A child that undoes nothing, and does not outlive us. */
pid_t undo_fork(void);

/* Until we exit. Two runs would spoil each other's figures, and put back the wrong settings. */
void lock_machine(void);

#endif

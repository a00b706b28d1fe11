/* SPDX-License-Identifier: GPL-2.0-only */
/* Putting back what a run changed, however the run ends. */
#ifndef RVTLBCTL_UNDO_H
#define RVTLBCTL_UNDO_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

/* Whether something is to be written to @path already. */
bool undo_has(const char *path);

/* Write @text, one line, to @path when the program ends. Call it before making the change. */
void undo_add(const char *path, const char *text);

/*
 * write_file(), for such a change. If we are killed, the next run can then tell it from a
 * change that somebody has made since.
 */
int undo_write(const char *path, const char *text);

/* These three hold one thing each, until they are given 0 or NULL. */

/* What is not to outlive us, as kill() takes it. */
void undo_kill(pid_t target);

/* A shell script to run before the files are written. */
void undo_run(const char *script);

/* A function to call first of all. It must be safe in a signal handler. */
void undo_call(void (*function)(void));

/*
 * While there is such a @function, SIGINT and SIGTERM only kill what undo_kill() names. The next
 * undo_if_interrupted() then undoes everything, calls the function, and dies of that signal.
 */
void undo_before_last_words(void (*function)(void));
void undo_if_interrupted(void);

/* Sleep for that long, unless that happens. */
void undo_pause(double seconds);

/* The signals that would end us, for a caller that blocks them and takes them when it suits. */
void ending_signals(sigset_t *signals);

/* Undo everything, and die of that signal. */
_Noreturn void die_of_signal(int number);

/* A child that undoes nothing, and does not outlive us. */
pid_t undo_fork(void);

#endif

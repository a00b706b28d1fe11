/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The lock that one run at a time holds. Its file says what that run has to put back,
 * so that the next one can if it is killed.
 */
#ifndef RVTLBCTL_JOURNAL_H
#define RVTLBCTL_JOURNAL_H

#include <sys/types.h>

/*
 * Until we exit. Two runs would spoil each other's figures, and put back the wrong settings.
 * A child of a plain fork() shares the lock, and either puts back what the other has left.
 */
void lock_machine(void);

/* If a run was killed, put back what it left, and say so. Without root it does nothing. */
void journal_recover(void);

/*
 * Add to *@entries, which starts as NULL: a file to write if it still holds @left, or with
 * NULL whatever it holds; and a --cleanup that is due.
 */
void journal_add_file(char **entries, const char *path, ino_t inode, const char *text,
		      const char *left);
void journal_add_cleanup(char **entries, const char *script);

/* Store them in place of the last. Without the lock these do nothing. */
void journal_store(const char *entries);
void journal_clear(void);	/* safe in a signal handler */

/* In a child, which is not to keep the lock from the next run. */
void journal_close(void);

/*
 * Write @text, unless the file is gone or is another by now, as after a reload of
 * the module. Returns an errno. Safe in a signal handler.
 */
int put_back(const char *path, ino_t inode, const char *text);

#endif

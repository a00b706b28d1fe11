/* SPDX-License-Identifier: GPL-2.0-only */
/* What nearly every file uses. Each heading names the source of what follows it. */
#ifndef RVTLBCTL_UTIL_H
#define RVTLBCTL_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/types.h>

#define EXIT_USAGE	2

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#define READ_ONCE(x)		__atomic_load_n(&(x), __ATOMIC_RELAXED)
#define WRITE_ONCE(x, value)	__atomic_store_n(&(x), value, __ATOMIC_RELAXED)
#define __printf(fmt, args)	__attribute__((format(printf, fmt, args)))
#define __aligned(bytes)	__attribute__((aligned(bytes)))

/* die.c */

/* One line on standard error; then exit status 1, exit status 2, or carry on. */
_Noreturn void __printf(1, 2) die(const char *fmt, ...);
_Noreturn void __printf(1, 2) die_usage(const char *fmt, ...);
void __printf(1, 2) notice(const char *fmt, ...);

/* alloc.c */

/* These die instead of returning NULL. */
void *xcalloc(size_t count, size_t size);
char *xstrdup(const char *text);
char *__printf(1, 2) xasprintf(const char *fmt, ...);

/* As reallocarray(). */
void *xgrow(void *array, size_t count, size_t size);

/* Print onto the end of *@text, which may be NULL. */
void __printf(2, 3) append(char **text, const char *fmt, ...);

/* As open_memstream(). */
FILE *xmemstream(char **text, size_t *size);

/* As mmap(), for anonymous memory. */
void *xmap(void *where, size_t size, int protection, int flags);

/* text.c */

/* Remove the white space around @text, in place. */
char *trim(char *text);

/*
 * A copy with a space for each control character, so that it cannot add lines
 * or drive a terminal.
 */
char *one_line(const char *text);

/* The bytes in the character at @text, or 0 if they are not UTF-8 that JSON and XML can hold. */
size_t utf8_length(const char *text);

/* Whether @text starts with @prefix. */
bool starts_with(const char *text, const char *prefix);

/* Whether @word is among @words, which spaces part. */
bool has_word(const char *words, const char *word);

/* A user's decimal number, or a usage error that names @what. */
long parse_number(const char *what, const char *text, long min, long max);

/* file.c */

/* The text of a file up to its first NUL, trimmed. NULL, with errno, if it cannot be read. */
char *read_file(const char *path);

/*
 * Likewise, but untrimmed, and in a buffer that the next call reuses. It gives no memory back,
 * which would be a flush, and so is for reading counters.
 */
char *peek_file(const char *path);

/* Whether a file can be read, and has that text in it. */
bool file_has(const char *path, const char *wanted);

/* One write(), as the kernel's files expect. Returns an errno. Safe in a signal handler. */
int write_file(const char *path, const char *text);

/* child.c */

/* A pipe that is closed on exec, or die. */
void make_pipe(int ends[2]);

/* Wait for a child to end. Returns its status, as from waitpid(). */
int wait_for(pid_t child);

/* The same, but unless that child of ours has succeeded, the program ends too. */
void await_success(pid_t child, const char *name);

/* Reap the children that have ended. Returns whether any is left. */
bool has_children(void);

/* clock.c */

/* The monotonic clock, in seconds. */
double now(void);

/* Sleep for that many. */
void pause_for(double seconds);

#endif

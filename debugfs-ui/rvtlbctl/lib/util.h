/* SPDX-License-Identifier: GPL-2.0-only */
/* Errors, memory, small files and the clock. */
#ifndef RVTLBCTL_UTIL_H
#define RVTLBCTL_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#define EXIT_USAGE	2

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#define READ_ONCE(x)		__atomic_load_n(&(x), __ATOMIC_RELAXED)
#define WRITE_ONCE(x, value)	__atomic_store_n(&(x), value, __ATOMIC_RELAXED)
#define __printf(fmt, args)	__attribute__((format(printf, fmt, args)))
#define __aligned(bytes)	__attribute__((aligned(bytes)))

/* One line on standard error; then exit status 1, exit status 2, or carry on. */
_Noreturn void __printf(1, 2) die(const char *fmt, ...);
_Noreturn void __printf(1, 2) die_usage(const char *fmt, ...);
void __printf(1, 2) notice(const char *fmt, ...);

/* These die instead of returning NULL. */
void *xcalloc(size_t count, size_t size);
char *xstrdup(const char *text);
char *__printf(1, 2) xasprintf(const char *fmt, ...);
void *xgrow(void *array, size_t count, size_t size);
void __printf(2, 3) append(char **text, const char *fmt, ...);
void *xmap(void *where, size_t size, int protection, int flags);

char *trim(char *text);
char *one_line(const char *text);
size_t utf8_length(const char *text);
bool has_word(const char *words, const char *word);
long parse_number(const char *what, const char *text, long min, long max);

char *read_file(const char *path);
int write_file(const char *path, const char *text);

int wait_for(pid_t child);
double now(void);

#endif

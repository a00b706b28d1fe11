/* SPDX-License-Identifier: GPL-2.0-only */
/* Whose code the callers in user space are. */
#ifndef RVTLBCTL_CALLERS_H
#define RVTLBCTL_CALLERS_H

#include "sys/watch.h"

/* Code whose settings we know. */
enum runtime { ANY_CODE, GLIBC_MALLOC, JEMALLOC, JVM, RIPGREP };

/* Whether it is a caller at all: a kernel thread has none, nor has a row for the rest. */
bool caller_is_known(const struct cause *caller);

/* Fill in each one's function and runtime. Files are also looked for in the root of @pid. */
void callers_identify(struct causes *callers, pid_t pid);

/* For the caller to free. */
char *describe_caller(const struct cause *caller);

#endif

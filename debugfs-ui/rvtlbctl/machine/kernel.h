/* SPDX-License-Identifier: GPL-2.0-only */
/* How the running kernel was built. Its symbols tell, and anyone may read their names. */
#ifndef RVTLBCTL_KERNEL_H
#define RVTLBCTL_KERNEL_H

#include <stdbool.h>
#include <sys/utsname.h>

/* As from uname(). */
const struct utsname *kernel_name(void);

/* Whether its release is older than @release, such as "6.10". */
bool kernel_is_before(const char *release);

/* Its log, for the caller to free. That is empty if we may not read it. */
char *kernel_log(void);

/* A file for kernel_log_take(), which gives what is logged from now on; or -1. */
int kernel_log_follow(void);

/* Append its new warnings, and the module's errors, to *@lines. Returns whether it has warned. */
bool kernel_log_take(int log, char **lines);

/* Whether any symbols can be read. */
bool has_symbols(void);

/* Whether one has that name. */
bool has_symbol(const char *name);

/* Whether @part stands anywhere in the list, where a space comes before each name. */
bool has_symbol_like(const char *part);

struct module_fit {
	char *mismatch;		/* why it is refused, in words that follow its path; free it */
	const char *unknown;	/* without a mismatch: why there may be one all the same */
};

/* Whether the kernel takes the module at @path, by its vermagic and its symbol versions. */
struct module_fit module_fit(const char *path);

#endif

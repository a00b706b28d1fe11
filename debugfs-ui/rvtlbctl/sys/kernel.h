/* SPDX-License-Identifier: GPL-2.0-only */
/* How the running kernel was built. Its symbols tell, and anyone may read their names. */
#ifndef RVTLBCTL_KERNEL_H
#define RVTLBCTL_KERNEL_H

#include <stdbool.h>
#include <sys/utsname.h>

const struct utsname *kernel_name(void);
bool kernel_is_before(const char *release);

bool has_symbols(void);
bool has_symbol(const char *name);
bool has_symbol_like(const char *part);

/* The release that a module was built for; NULL if @path is no module. */
char *module_release(const char *path);

#endif

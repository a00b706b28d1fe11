/* SPDX-License-Identifier: GPL-2.0-only */
/* The loaded module, through its files. Every failure ends the program with its cause. */
#ifndef RVTLBCTL_MODULE_H
#define RVTLBCTL_MODULE_H

#include <stdbool.h>
#include <rvtlb/interface.h>

#include "lib/pairs.h"

#define DEBUGFS		"/sys/kernel/debug/" RVTLB_NAME "/"
#define SYSFS		"/sys/module/" RVTLB_NAME "/"
#define PROCFS		"/proc/driver/" RVTLB_NAME "/"

/* The path of one of its read-only files. */
#define MODULE_FILE(name)	(module_has_debugfs() ? DEBUGFS name : PROCFS name)

/* These never fail. To be readable, it has to be loaded, and we need the rights to its files. */
bool module_is_built_in(void);
bool module_is_loaded(void);
bool module_is_readable(void);
bool module_only_observes(void);
bool module_has_debugfs(void);

/* The text of one of its files, for the caller to free. */
char *module_read(const char *path);

/* The same, by peek_file(). */
char *module_peek(const char *path);

/* Write to a file that answers on the same descriptor. The caller frees the answer. */
char *module_ask(const char *path, const char *question);

/* Unless module_is_loaded(): why not, and what to do. */
const char *module_absence(void);

/* Say why one of its files gave @err. */
_Noreturn void module_die_unreachable(const char *path, int err);

/* The lines of "info". */
struct pairs module_info(void);

/* The value on one line of "info", for the caller to free. */
char *module_fact(const char *name);

/* The rows of "histogram", with its header as the first. */
struct pairs module_histogram(void);

#endif

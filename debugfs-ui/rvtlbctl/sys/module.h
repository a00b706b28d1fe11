/* SPDX-License-Identifier: GPL-2.0-only */
/* The loaded module, through its files. Every failure ends the program with its cause. */
#ifndef RVTLBCTL_MODULE_H
#define RVTLBCTL_MODULE_H

#include <stdbool.h>
#include <stdint.h>
#include <rvtlb/interface.h>

#include "lib/pairs.h"

#define PROCFS		"/proc/driver/" RVTLB_NAME "/"
#define BUILT_MODULE	"./" RVTLB_NAME ".ko"

/* The table in "stats". Its last row is the total. */
struct stats {
	size_t rows, columns;
	char **row_names, **column_names;
	uint64_t *cells;
};

/* These three never fail. The second also needs the rights to read its files. */
bool module_is_loaded(void);
bool module_is_readable(void);
bool module_only_observes(void);

/* Load BUILT_MODULE or, without that, the installed one. Returns NULL, or why not, to be freed. */
char *module_load(void);
void module_unload(void);

/* Write to a file that answers on the same descriptor. The caller frees the answer. */
char *module_ask(const char *path, const char *question);

/* Say why one of its files gave @err. */
_Noreturn void module_die_unreachable(const char *path, int err);

/* The lines of "info". */
struct pairs module_info(void);

/* The value on one line of "info", for the caller to free. */
char *module_fact(const char *name);

/* Every knob, with its value. */
struct pairs module_settings(void);

/* Apply all of @settings or none. Returns 0, or the errno of the module's refusal. */
int module_try(const struct pairs *settings);

/* The same, but a refusal ends the program with the module's reason. */
void module_apply(const struct pairs *settings);

/*
 * Check that @settings, as module_settings() gave them, are in effect; empty ones stand for no
 * module. The stamp, which the caller frees, later shows that they have been so all along.
 */
char *module_stamp(const struct pairs *settings);
void module_check_stamp(const struct pairs *settings, const char *stamp);

/* However the program ends, put back the settings as they are now. */
void module_restore_at_exit(void);

/* The rows of "histogram", with its header as the first. */
struct pairs module_histogram(void);

/* The table in "stats", for stats_free(). */
struct stats module_stats(void);

/* The index of a column, and the counts in the table. */
size_t stats_column(const struct stats *stats, const char *name);
uint64_t stats_cell(const struct stats *stats, size_t row, size_t column);
uint64_t stats_total(const struct stats *stats, const char *column);
void stats_free(struct stats *stats);

#endif

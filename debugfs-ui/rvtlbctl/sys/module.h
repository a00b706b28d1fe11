/* SPDX-License-Identifier: GPL-2.0-only */
/* The loaded module, through its files. Every failure ends the program with its cause. */
#ifndef RVTLBCTL_MODULE_H
#define RVTLBCTL_MODULE_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/pairs.h"

/* The table in "stats". Its last row is the total. */
struct stats {
	size_t rows, columns;
	char **row_names, **column_names;
	uint64_t *cells;
};

bool module_is_loaded(void);
bool module_is_readable(void);
struct pairs module_info(void);
char *module_fact(const char *name);
struct pairs module_settings(void);
int module_try(const struct pairs *settings);
void module_apply(const struct pairs *settings);
void module_restore_at_exit(void);

struct pairs module_histogram(void);
struct stats module_stats(void);
size_t stats_column(const struct stats *stats, const char *name);
uint64_t stats_cell(const struct stats *stats, size_t row, size_t column);
uint64_t stats_total(const struct stats *stats, const char *column);
void stats_free(struct stats *stats);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* The module's counters. */
#ifndef RVTLBCTL_STATS_H
#define RVTLBCTL_STATS_H

#include <stddef.h>
#include <stdint.h>

/* The table in "stats". Its last row is the total. */
struct stats {
	size_t rows, columns;
	char **row_names, **column_names;
	uint64_t *cells;
};

/* The table in "stats", for stats_free(). */
struct stats module_stats(void);

/* The index of a column, and the counts in the table. */
size_t stats_column(const struct stats *stats, const char *name);
uint64_t stats_cell(const struct stats *stats, size_t row, size_t column);
uint64_t stats_total(const struct stats *stats, const char *column);
void stats_free(struct stats *stats);

/* The totals of some columns. Unlike module_stats(), it frees no memory, and so causes no flush. */
void module_totals(const char * const *columns, size_t count, double *totals);

#endif

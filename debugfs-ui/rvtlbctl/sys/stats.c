// SPDX-License-Identifier: GPL-2.0-only

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "sys/module.h"
#include "sys/stats.h"

static size_t count_words(const char *text, const char *separators)
{
	size_t count = 0;

	for (; *(text += strspn(text, separators)); text += strcspn(text, separators))
		count++;
	return count;
}

static char *next_word(char **rest)
{
	char *word = strtok_r(NULL, " \n", rest);

	if (!word)
		die("%s ends early", MODULE_FILE("stats"));
	return word;
}

struct stats module_stats(void)
{
	char *text = module_read(MODULE_FILE("stats")), *rest = text;
	size_t lines = count_words(text, "\n");
	struct stats stats;

	if (lines < 2)
		die("%s has no rows", MODULE_FILE("stats"));
	stats.rows = lines - 1;
	stats.columns = count_words(text, " \n") / lines - 1;
	stats.row_names = xcalloc(stats.rows, sizeof(char *));
	stats.column_names = xcalloc(stats.columns, sizeof(char *));
	stats.cells = xcalloc(stats.rows * stats.columns, sizeof(uint64_t));

	next_word(&rest);
	for (size_t column = 0; column < stats.columns; column++)
		stats.column_names[column] = xstrdup(next_word(&rest));
	for (size_t row = 0; row < stats.rows; row++) {
		uint64_t *cells = &stats.cells[row * stats.columns];

		stats.row_names[row] = xstrdup(next_word(&rest));
		for (size_t column = 0; column < stats.columns; column++)
			cells[column] = strtoull(next_word(&rest), NULL, 10);
	}
	free(text);
	return stats;
}

uint64_t stats_cell(const struct stats *stats, size_t row, size_t column)
{
	return stats->cells[row * stats->columns + column];
}

static _Noreturn void die_uncounted(const char *name)
{
	die("this module does not count %s: load the one built with this rvtlbctl", name);
}

size_t stats_column(const struct stats *stats, const char *name)
{
	for (size_t i = 0; i < stats->columns; i++)
		if (!strcmp(stats->column_names[i], name))
			return i;
	die_uncounted(name);
}

uint64_t stats_total(const struct stats *stats, const char *column)
{
	return stats_cell(stats, stats->rows - 1, stats_column(stats, column));
}

void stats_free(struct stats *stats)
{
	for (size_t i = 0; i < stats->rows; i++)
		free(stats->row_names[i]);
	for (size_t i = 0; i < stats->columns; i++)
		free(stats->column_names[i]);
	free(stats->row_names);
	free(stats->column_names);
	free(stats->cells);
}

void module_totals(const char * const *columns, size_t count, double *totals)
{
	char *header = trim(module_peek(MODULE_FILE("stats"))), *row = strrchr(header, '\n');

	if (!row)
		die("%s has no rows", MODULE_FILE("stats"));
	row++;
	*strchr(header, '\n') = '\0';
	for (size_t i = 0; i < count; i++)
		totals[i] = NAN;
	for (char *name; (name = strtok_r(NULL, " ", &header));) {
		const char *cell = next_word(&row);

		for (size_t i = 0; i < count; i++)
			if (!strcmp(name, columns[i]))
				totals[i] = strtod(cell, NULL);
	}
	for (size_t i = 0; i < count; i++)
		if (isnan(totals[i]))
			die_uncounted(columns[i]);
}

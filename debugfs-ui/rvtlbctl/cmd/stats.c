// SPDX-License-Identifier: GPL-2.0-only
/* stats: the module's counters or, without it, a second of the firmware's. */

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cmd/commands.h"
#include "lib/json.h"
#include "lib/util.h"
#include "sys/module.h"
#include "sys/stats.h"

static void json_row(const char *key, const struct stats *stats, size_t row)
{
	json_object(key);
	if (!key)
		json_count("cpu", strtoul(stats->row_names[row], NULL, 10));
	for (size_t column = 0; column < stats->columns; column++)
		json_count(stats->column_names[column], stats_cell(stats, row, column));
	json_close();
}

/* A line for each counter, with the total first: the file's own layout is wider than a screen. */
static void print_stats(const struct stats *stats)
{
	printf("%-18s %12s", "counter", "total");
	for (size_t row = 0; row + 1 < stats->rows; row++)
		printf(" %*s%s", 10 - (int)strlen(stats->row_names[row]), "cpu",
		       stats->row_names[row]);
	putchar('\n');

	for (size_t column = 0; column < stats->columns; column++) {
		const char *name = stats->column_names[column];

		printf("%-18s %12" PRIu64, name, stats_total(stats, name));
		for (size_t row = 0; row + 1 < stats->rows; row++)
			printf(" %10" PRIu64, stats_cell(stats, row, column));
		putchar('\n');
	}
}

void cmd_stats(const struct options *options)
{
	struct options one_second = { .json = options->json, .count = 1 };
	struct stats stats;

	/* The firmware counts only while somebody is looking. */
	if (!module_is_loaded())
		return cmd_top(&one_second);

	stats = module_stats();
	if (options->json) {
		json_begin(stdout);
		json_array("cpus");
		for (size_t row = 0; row + 1 < stats.rows; row++)
			json_row(NULL, &stats, row);
		json_close();
		json_row("total", &stats, stats.rows - 1);
		json_end();
	} else {
		print_stats(&stats);
	}
	stats_free(&stats);
}

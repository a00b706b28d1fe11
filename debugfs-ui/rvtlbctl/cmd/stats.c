// SPDX-License-Identifier: GPL-2.0-only
/* stats: the module's counters or, without it, a second of the firmware's. */

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cmd/commands.h"
#include "lib/json.h"
#include "lib/util.h"
#include "sys/module.h"
#include "sys/settings.h"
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

static void print_heading(const char *name, const char *type, const char *help)
{
	printf("# HELP rvtlb_%s %s\n# TYPE rvtlb_%s %s\n", name, help, name, type);
}

/* Prometheus has times in seconds. */
static void print_counter(const struct stats *stats, size_t column)
{
	const char *column_name = stats->column_names[column];
	bool is_time = !strcmp(column_name, "wait_ns");
	char *name = xasprintf("%s_total", is_time ? "wait_seconds" : column_name);
	char *help = xasprintf("The counter %s of rvtlbctl stats.", column_name);

	print_heading(name, "counter", help);
	for (size_t row = 0; row + 1 < stats->rows; row++) {
		uint64_t count = stats_cell(stats, row, column);

		printf("rvtlb_%s{cpu=\"%s\"} ", name, stats->row_names[row]);
		if (is_time)
			printf("%.9f\n", (double)count / 1e9);
		else
			printf("%" PRIu64 "\n", count);
	}
	free(help);
	free(name);
}

/* It succeeds without the module too, or the collector would go on serving the last file. */
static void print_metrics(void)
{
	bool is_loaded = module_is_loaded();
	struct pairs settings = is_loaded ? module_settings() : (struct pairs) { };
	struct stats stats = is_loaded ? module_stats() : (struct stats) { };

	print_heading("loaded", "gauge", "Whether the module is loaded.");
	printf("rvtlb_loaded %d\n", is_loaded);
	if (is_loaded) {
		print_heading("policy", "gauge", "The policy in effect.");
		printf("rvtlb_policy{policy=\"%s\"} 1\n", pairs_get(&settings, "policy"));
	}
	for (size_t column = 0; column < stats.columns; column++)
		print_counter(&stats, column);
	stats_free(&stats);
	pairs_free(&settings);
}

void cmd_stats(const struct options *options)
{
	struct options one_second = { .json = options->json, .count = 1 };
	struct stats stats;

	if (options->json && options->prometheus)
		die_usage("give either --json or --prometheus, not both");
	if (options->prometheus)
		return print_metrics();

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

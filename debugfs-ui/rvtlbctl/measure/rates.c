// SPDX-License-Identifier: GPL-2.0-only

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/util.h"
#include "machine/shootdowns.h"
#include "measure/rates.h"
#include "sys/cpus.h"
#include "sys/module.h"
#include "sys/settings.h"
#include "sys/stats.h"

static const char * const columns[] = {
	[RATE_REQUESTS] = "requests", [RATE_REMOTE] = "remote",
	[RATE_INTERRUPTED] = "harts_interrupted", [RATE_SPARED] = "harts_spared",
	[RATE_CATCHUPS] = "catchups", [RATE_TIME_SHARE] = "wait_ns",
	[RATE_SPARABLE_SHARE] = "harts_sparable",
};

static bool is_counted(enum rate rate, const struct look *look)
{
	bool profile = !strcmp(pairs_get(&look->settings, "profile"), "on");
	bool defers = has_word(look->traits, "spares");

	if (!has_word(look->traits, "hooks"))
		return false;
	if (rate == RATE_SPARED || rate == RATE_CATCHUPS)
		return defers;
	if (rate == RATE_SPARABLE_SHARE)
		return profile && !defers;
	return rate != RATE_TIME_SHARE || profile;
}

static double cell(const struct stats *stats, size_t row, const char *column)
{
	return (double)stats_cell(stats, row, stats_column(stats, column));
}

static void read_module(struct look *look)
{
	struct stats stats = module_stats();
	struct pairs info = module_info();
	bool sees_fence_i = !strcmp(pairs_get(&info, "flush_icache_mm") ?: "", "hooked");

	look->settings = module_settings();
	look->traits = module_fact("policy_traits");
	look->histogram = module_histogram();
	for (size_t row = 0; row + 1 < stats.rows; row++) {
		long cpu = strtol(stats.row_names[row], NULL, 10);

		if (cpu >= look->cpus)
			continue;
		for (size_t rate = 0; rate < ARRAY_SIZE(columns); rate++)
			if (is_counted(rate, look))
				look->counts[cpu][rate] = cell(&stats, row, columns[rate]);
		if (sees_fence_i && isnan(look->counts[cpu][RATE_FENCE_I]))
			look->counts[cpu][RATE_FENCE_I] = cell(&stats, row, "icache_remote");
		/* The firmware sees no IPI, and counts what a hart sends to itself. */
		if (has_word(look->traits, "hooks"))
			look->counts[cpu][RATE_RECEIVED] = cell(&stats, row, "received");
	}
	pairs_free(&info);
	stats_free(&stats);
}

struct look look_take(bool firmware_sees)
{
	struct look look = { .time = now(), .cpus = cpus_possible() };

	look.counts = xcalloc(look.cpus, sizeof(*look.counts));
	for (int cpu = 0; cpu < look.cpus; cpu++) {
		double *counts = look.counts[cpu];

		for (int rate = 0; rate < NR_RATES; rate++)
			counts[rate] = NAN;
		counts[RATE_IPIS] = count_ipis(cpu);
		if (firmware_sees) {
			counts[RATE_SBI_CALLS] = count_sbi_calls(cpu);
			counts[RATE_SBI_FENCES] = count_sbi_fences(cpu);
			counts[RATE_FENCE_I] = count_sbi_fence_i(cpu);
			counts[RATE_RECEIVED] = counts[RATE_SBI_FENCES] +
						count_sbi_fence_i_received(cpu);
		}
	}
	if (module_is_loaded())
		read_module(&look);
	return look;
}

void look_free(struct look *look)
{
	free(look->counts);
	free(look->traits);
	pairs_free(&look->settings);
	pairs_free(&look->histogram);
}

static double added(const struct look *old, const struct look *new, int cpu, enum rate rate)
{
	double sum = 0;

	for (int each = 0; each < new->cpus; each++) {
		double before = old->counts[each][rate], after = new->counts[each][rate];

		/* One that has gone down was reset. */
		if (cpu == ALL_CPUS || cpu == each)
			sum += after < before ? after : after - before;
	}
	return sum;
}

double rate_between(const struct look *old, const struct look *new, int cpu, enum rate rate)
{
	double count = added(old, new, cpu, rate), seconds = new->time - old->time;

	if (rate == RATE_SPARABLE_SHARE)
		return 100 * count / fmax(1, added(old, new, cpu, RATE_INTERRUPTED));
	if (rate == RATE_TIME_SHARE)
		return count / 1e7 / seconds /
		       (double)(cpu == ALL_CPUS ? cpus_online() : 1);
	return count / seconds;
}

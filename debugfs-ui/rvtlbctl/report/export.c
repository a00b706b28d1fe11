// SPDX-License-Identifier: GPL-2.0-only
/* A comparison for programs: JSON, and the Go benchmark format that benchstat reads. */

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/json.h"
#include "lib/util.h"
#include "machine/platform.h"
#include "measure/command.h"
#include "report/report.h"

static void json_result(const struct comparison *all, const struct result *result)
{
	const struct workload *workload = result->workload;
	char *unit = workload_unit(workload);

	json_object(NULL);
	json_string("workload", workload->name);
	if (workload->command) {
		json_array("command");
		for (char **word = workload->command->argv; *word; word++)
			json_string(NULL, *word);
		json_close();
	}
	if (workload->figure)
		json_string("figure", workload->figure->name ?: workload->figure->pattern);
	json_string("config", result->config->name);
	json_pairs("settings", &result->config->settings);
	json_string("unit", *unit ? unit : "metric");
	json_bool("higher_is_better", workload->higher_is_better);
	json_array("samples");
	for (int round = 0; round < all->rounds; round++)
		json_number(NULL, result->samples[round]);
	json_close();
	json_number("mean", geometric_mean(result->samples, all->rounds));
	json_number("speedup", result->speedup.value);
	json_number("ci_low", result->speedup.low);
	json_number("ci_high", result->speedup.high);
	json_string("verdict", verdict_words[result->verdict]);
	json_number("remote_calls_per_op", result_remote_calls(result));
	json_number("harts_interrupted_per_op", result_harts_interrupted(result));
	json_number("sbi_calls_per_op", result_count(result, COUNT_SBI_CALLS));
	json_number("fence_i_calls_per_op", result_fence_i_calls(result));
	json_number("ipis_per_op", result_count(result, COUNT_IPIS));
	json_number("fences_per_op",
		    result_count(result, COUNT_sfence) + result_count(result, COUNT_sinval));
	json_close();
	free(unit);
}

void report_json(const struct comparison *all)
{
	platform_json();
	json_count("rounds", all->rounds);
	json_number("margin", all->margin > 0 ? all->margin : NAN);
	json_array("results");
	for_each_result(result, all)
		json_result(all, result);
	json_close();
	json_string("unavailable", comparison_blindness(all));
	json_array("warnings");
	for (int i = 0; i < all->nr_warnings; i++)
		json_string(NULL, all->warnings[i]);
	json_close();
}

/* A name is one word, in which a slash starts a key. */
static void print_name(FILE *out, const char *text, bool has_keys)
{
	for (; *text; text++) {
		if (has_keys && strchr(":,", *text))
			fputc('/', out);
		else
			fputc(isgraph((unsigned char)*text) && *text != '/' ? *text : '_', out);
	}
}

/* Each figure has a unit of its own, which is how benchstat tells them apart. */
static void print_unit(FILE *out, const struct workload *workload)
{
	char *unit = workload_unit(workload);

	if (workload->figure)
		print_name(out, workload_figure_name(workload) ?: "metric", false);
	fprintf(out, "%s%s", workload->figure && *unit ? "-" : "", unit);
	free(unit);
}

static bool is_time(const struct workload *workload)
{
	return !workload->figure && has_word("s ops/s", workload->unit);
}

static void print_benchmark(FILE *out, const struct result *result, double value)
{
	const struct workload *workload = result->workload;

	fputs(workload->command ? "BenchmarkCommand/line=" : "BenchmarkWorkload/name=", out);
	print_name(out, workload->name, !workload->command);
	if (!result->config->as_found) {
		fputs("/config=", out);
		print_name(out, result->config->name, false);
	}

	if (is_time(workload)) {
		fprintf(out, " 1 %.8g ns/op\n",
			workload->higher_is_better ? 1e9 / value : value * 1e9);
	} else {
		fprintf(out, " 1 %.8g ", value);
		print_unit(out, workload);
		fputc('\n', out);
	}
}

/*
 * benchstat sets apart results whose "key: value" lines differ. So what is
 * meant to differ between two boots goes into comments.
 */
void report_benchstat(FILE *out, const struct comparison *all)
{
	for_each_pair(fact, platform())
		fprintf(out, "%s%s: %s\n", has_word("kernel firmware", fact->name) ? "# " : "",
			fact->name, fact->value);
	fprintf(out, "emulated: %s\n", platform_is_emulated() ? "yes" : "no");
	for (int i = 0; i < all->nr_configs; i++) {
		char *settings = pairs_format(&all->configs[i].settings);

		fprintf(out, "# %s: %s\n", all->configs[i].name,
			*settings ? settings : "no module");
		free(settings);
	}
	for (int i = 0; i < all->nr_warnings; i++)
		fprintf(out, "# warning: %s\n", all->warnings[i]);

	for_each_result(result, all) {
		const struct workload *workload = result->workload;

		if (result->verdict == BASELINE && !is_time(workload)) {
			fputs("Unit ", out);
			print_unit(out, workload);
			fprintf(out, " better=%s\n",
				workload->higher_is_better ? "higher" : "lower");
		}
		for (int round = 0; round < all->rounds; round++)
			print_benchmark(out, result, result->samples[round]);
	}
}

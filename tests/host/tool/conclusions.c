// SPDX-License-Identifier: GPL-2.0-only
/* The top of a report follows from the samples of its suite. */

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ktap.h"
#include "lib/util.h"
#include "report/board.h"

#define WORKLOADS	4
#define MAX_ROUNDS	24

/* Each sample of lazy is off by the factor @noise, up and down in turn. */
static struct gain measure(const double speedups[WORKLOADS], int rounds, double noise)
{
	static const char * const names[] = { "reclaim", "mprotect", "cow", "wake" };
	struct config configs[] = {
		{ .name = "stock", .firmware_sees = true },
		{ .name = "lazy", .firmware_sees = true },
	};
	double samples[2 * WORKLOADS][MAX_ROUNDS];
	struct workload workloads[WORKLOADS];
	struct result results[2 * WORKLOADS];
	struct comparison all = {
		.configs = configs, .nr_configs = 2, .nr_workloads = WORKLOADS, .rounds = rounds,
		.results = results, .nr_results = 2 * WORKLOADS,
	};

	for (int i = 0; i < 2 * WORKLOADS; i++) {
		workloads[i / 2] = (struct workload) {
			.name = (char *)names[i / 2], .higher_is_better = true,
		};
		results[i] = (struct result) {
			&workloads[i / 2], &configs[i % 2], samples[i], .operations = 1,
		};
		results[i].counts.of[COUNT_SBI_CALLS] = i ? 0 : 513;
		for (int round = 0; round < rounds; round++)
			samples[i][round] = i % 2 ? speedups[i / 2] * pow(noise, round % 2 - 0.5) :
						    1;
		if (i % 2 == 0)
			continue;
		results[i].speedup = estimate_ratio(samples[i], samples[i - 1], rounds, WORKLOADS);
		results[i].verdict = judge(results[i].speedup, 0);
	}
	return gain_of(&all);
}

static void expect(struct summary summary, const char *pattern)
{
	struct board_report report = { .summary = &summary };
	char *text, *to;
	size_t size;
	FILE *out = xmemstream(&text, &size);

	strcpy(summary.policy, "lazy");
	summary.cases = 70;
	if (gain_verdict(&summary.gain) == WORTH_IT)
		report.deploy = "policy=lazy";
	board_print_conclusion(out, &report);
	fclose(out);

	to = text;
	for (const char *from = text; *from; from++)
		if (!strchr(" \n", *from) || to[-1] != ' ')
			*to++ = *from == '\n' ? ' ' : *from;
	*to = '\0';
	if (fnmatch(pattern, text, 0))
		fail("got \"%s\", expected something like \"%s\"", text, pattern);
	free(text);
}

static void expect_gain(const double speedups[WORKLOADS], int rounds, double noise,
			const char *pattern)
{
	expect((struct summary) { .gain = measure(speedups, rounds, noise) }, pattern);
}

static void too_little_data_is_said_as_that_after_the_counts(void)
{
	expect_gain((double[]) { 3, 5, 2, 1 }, 2, 3,
		    "*gain lazy interrupts*in 1 of 4*reclaim 513 to 0. 2 rounds are too little data*deploy Not known: there is too little data*");
}

/* The mean alone would stand out. */
static void nor_is_anything_recommended_while_most_intervals_say_nothing(void)
{
	expect_gain((double[]) { 16, 11, 7, 0.4 }, 2, 1.2,
		    "*Perhaps much slower, on too little data: wake 0.40.*deploy Not known*");
}

static void enough_data_can_show_that_there_is_no_gain(void)
{
	expect_gain((double[]) { 1, 1, 1, 1 }, 24, 1.01, "*deploy Nothing: lazy is no faster*");
}

static void many_small_wins_do_not_make_up_for_one_large_loss(void)
{
	expect_gain((double[]) { 1.05, 1.05, 1.05, 0.85 }, 24, 1.01, "*deploy Nothing*no faster*");
	expect_gain((double[]) { 3, 5, 2, 0.4 }, 24, 1.01,
		    "*SLOWER: wake 0.40.*deploy Nothing for the whole machine*(wake 0.40)*");
}

static void one_large_win_outweighs_small_losses_which_are_named(void)
{
	expect_gain((double[]) { 3, 0.98, 0.97, 0.96 }, 24, 1.01,
		    "*deploy options rvtlb policy=lazy*It slows mprotect 0.98, cow 0.97, wake 0.96.*");
}

static void counts_that_nobody_took_are_not_given_as_none(void)
{
	expect((struct summary) { .gain = { .workloads = 16, .worst = 1 } },
	       "*gain This is lazy against stock, whose calls could not be counted.*");
}

static void the_safe_line_says_what_was_not_tested(void)
{
	expect((struct summary) {
		.nr_tested = 6, .nr_untested = 2, .untested = "eager; batched", .harts = 2,
		.online_harts = 4, .skipped = 24,
	}, "safe *NOT TESTED*2 of 8 settings (eager; batched)*: 2 of the 4 harts. 24 more*");
}

const char *__asan_default_options(void)
{
	return "detect_leaks=0";
}

int main(void)
{
	static const struct test tests[] = {
		TEST(too_little_data_is_said_as_that_after_the_counts),
		TEST(nor_is_anything_recommended_while_most_intervals_say_nothing),
		TEST(enough_data_can_show_that_there_is_no_gain),
		TEST(many_small_wins_do_not_make_up_for_one_large_loss),
		TEST(one_large_win_outweighs_small_losses_which_are_named),
		TEST(counts_that_nobody_took_are_not_given_as_none),
		TEST(the_safe_line_says_what_was_not_tested),
	};

	return ktap_run(tests, ARRAY_SIZE(tests));
}

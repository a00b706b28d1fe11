// SPDX-License-Identifier: GPL-2.0-only
/* The sentences under rvtlbctl's tables agree with the figures in them. */

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "explain/diagnosis.h"
#include "ktap.h"
#include "lib/util.h"
#include "report/report.h"
#include "report/words.h"

/* Takes @text. */
static void expect(char *text, const char *pattern)
{
	if (fnmatch(pattern, text, 0))
		fail("got \"%s\", expected something like \"%s\"", text, pattern);
	free(text);
}

/* Of one second in which all flushes had one origin. */
static char *diagnosis(double requests, double remote, double harts, double fence_i, double percent)
{
	struct cause one = { .name = "unmap", .origin = RVTLB_ORIGIN_UNMAP };
	struct explanation found = { .seconds = 1 };

	one.of[CAUSE_requests] = requests;
	one.of[CAUSE_remote] = remote;
	one.of[CAUSE_harts_interrupted] = harts;
	one.of[CAUSE_harts_sparable] = harts;
	one.of[CAUSE_icache_remote] = fence_i;
	one.of[CAUSE_wait_ns] = percent * 1e7;
	found.causes = (struct causes) { &one, one, 1 };
	found.origins = found.causes;
	return diagnose(&found);
}

static void a_share_of_the_time_is_never_said_not_to_matter(void)
{
	expect(diagnosis(20, 20, 60, 0, 12), "Flushes*60 times*12.0%*too few to judge by*");
	expect(diagnosis(5000, 5, 15, 0, 12), "Flushes*15 times*12.0%*their own hart*");
	expect(diagnosis(20, 20, 60, 0, 0.2), "Shootdowns do not matter here*60 times*0.2%*");
}

static void calls_of_fence_i_are_not_added_to_harts(void)
{
	expect(diagnosis(1000, 1000, 3000, 2000, 5),
	       "Flushes*3000 times (3000 a second)*2000 remote fence.i*spare 100% of the harts*");
	expect(diagnosis(20, 20, 60, 60, 0.2), "Shootdowns do not matter here*60 times*");
}

/* Of one second in which insmod was the only sender, and @kernel of the flushes could not wait. */
static char *received(double flushes, double kernel, double fence_i)
{
	struct cause sender = { .name = "insmod" }, origin;
	struct explanation found = {
		.subject = "CPU 3", .of_receiver = true, .seconds = 1, .defers_kernel = true,
	};

	sender.of[CAUSE_harts_interrupted] = flushes;
	sender.of[CAUSE_harts_kernel] = kernel;
	sender.of[CAUSE_harts_sparable] = flushes - kernel;
	sender.of[CAUSE_icache_remote] = fence_i;
	origin = sender;
	origin.origin = RVTLB_ORIGIN_KERNEL;
	origin.detail = RVTLB_DETAIL_MODULE;
	found.senders = (struct causes) { &sender, sender, flushes + fence_i > 0 };
	found.causes = found.senders;
	found.origins = (struct causes) { &origin, origin, found.senders.count };
	return diagnose(&found);
}

static void a_cpu_is_told_of_even_one_interrupt(void)
{
	expect(received(1, 0, 0), "CPU 3 received 1 flush and 0 fence.i, of which insmod sent 1.*");
	expect(received(9, 4, 2), "*kernel (module), with 11.*spared it 5 of*4 were for kernel*");
	expect(received(0, 0, 0), "CPU 3 received no flush and no fence.i.");
}

static char *conclusion(double low, double value, double high)
{
	struct config configs[] = { { .name = "stock" }, { .name = "lazy" } };
	struct comparison all = { .configs = configs };
	struct result result = { .config = &configs[1], .speedup = { value, low, high } };

	result.verdict = judge(result.speedup, 0);
	check(!strcmp(format_interval(&result), "too wide") == (high > 1000));
	return result_conclusion(&all, &result);
}

static void an_interval_that_says_nothing_is_not_read_out(void)
{
	expect(conclusion(1 / 3e22, 3, 3e23), "Too few rounds to tell lazy from stock.");
	expect(conclusion(1.1, 40, 1500), "lazy is faster than stock. Too few rounds to tell by*");
	expect(conclusion(2, 3, 4.5), "lazy is 3.00 times as fast*at best 4.50 times as fast.");
}

static void no_cost_is_a_negative_time(void)
{
	const struct cost costs[] = {
		{ "address", "a fence", .nanoseconds = { 5, -3, 13 } },
		{ "refill", "a refill", .nanoseconds = { -2, -3, -1 } },
		{ }
	};

	for (int json = 0; json < 2; json++) {
		size_t size;
		char *text;
		FILE *out = xmemstream(&text, &size);

		report_costs(out, costs, json);
		fclose(out);
		expect(text, json ? "*5, \"ci_low\": 0,*0, \"ci_low\": 0, \"ci_high\": 0}*" :
				    "* 5.0  0.0 to 13.0\n* 0.0  0.0 to 0.0\n*");
	}
}

const char *__asan_default_options(void)
{
	return "detect_leaks=0";
}

int main(void)
{
	static const struct test tests[] = {
		TEST(a_share_of_the_time_is_never_said_not_to_matter),
		TEST(calls_of_fence_i_are_not_added_to_harts),
		TEST(a_cpu_is_told_of_even_one_interrupt),
		TEST(an_interval_that_says_nothing_is_not_read_out),
		TEST(no_cost_is_a_negative_time),
	};

	return ktap_run(tests, ARRAY_SIZE(tests));
}

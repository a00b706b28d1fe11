// SPDX-License-Identifier: GPL-2.0-only
/* A figure is read right from a command's output, or refused. */

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "lib/util.h"
#include "noise.h"
#include "parse/output.h"

#define REFUSED	NAN
#define NUMBERS	1000	/* at random, for each notation and pattern */

static struct figure figure;
static struct output output = { .figures = &figure, .nr_figures = 1 };
static char *refusal;

static void use_pattern(const char *pattern)
{
	regfree(&figure.regex);
	figure_from_pattern(&figure, "--metric", pattern);
}

static double read_from(int fd)
{
	check(fd >= 0);
	output_clear(&output);
	while (output_read(&output, fd) > 0)
		;
	close(fd);
	output_end(&output);
	refusal = figure_read(&figure);
	return refusal ? REFUSED : figure.value;
}

static double read_text(const char *text)
{
	int fd = memfd_create("output", 0);

	check(dprintf(fd, "%s", text) >= 0 && !lseek(fd, 0, SEEK_SET));
	return read_from(fd);
}

static bool is_close(double got, double wanted)
{
	return isnan(wanted) ? isnan(got) : fabs(got - wanted) <= fabs(wanted) / 1e9;
}

static void expect(const char *text, double got, double wanted)
{
	if (!is_close(got, wanted))
		fail("%s in \"%.80s\": read %.12g, expected %.12g (%s)", figure.pattern, text, got,
		     wanted, refusal ?: "not refused");
}

static void a_number_is_read_whole(void)
{
	static const struct {
		const char *pattern, *text;
		double value;
	} cases[] = {
		{ "([0-9]+) ops", "12.6 ops", 12.6 },
		{ "rate ([0-9]+)", "rate 1.75.", 1.75 },
		{ "rate ([0-9.]+)", "rate 1.5e+06", 1.5e6 },
		{ "rate (.*)", "rate .5", 0.5 },
		{ "rate\\.*(.*)", "rate....5", 5 },
		{ "rate (.*)", "rate 1,75", 1.75 },
		{ "rate (.*)", "rate 0,750", 0.75 },
		{ "rate (.*)", "rate 1,234,567", 1234567 },
		{ "rate (.*)", "rate 1.234.567", 1234567 },
		{ "rate (.*)", "rate 1.234,5", 1234.5 },
		{ "rate (.*)", "rate 1,234.5", 1234.5 },
		{ "rate ([0-9]+)", "rate 12'600", 12600 },
		{ "([0-9]+) ops", "12\u202f600 ops", 12600 },
		{ "([0-9]+)$", "mask 0x10", 16 },
		{ "rate ([0-9]+)", "rate 3 million", 3e6 },
		{ "([0-9.]+)s", "real\t1m2.503s", 62.503 },
		{ "real(.*)", "real\t0m 0.05s", 0.05 },
		{ "([0-9:.]+)elapsed", "0.00user 1:02.50elapsed", 62.5 },
		{ " 0:([0-9.]+)", "wall 0:02.50", 2.5 },
		{ "p99:([0-9]+)", "p99:15", 15 },
		{ "([0-9]+)$", "delta -4", -4 },
		{ "([0-9]+)$", "range 3-4", 4 },
		{ "^a,([0-9]+),", "a,12,600,3", 12 },
		{ "^a,[^,]*,([^,]*)", "a,12,600,3", 600 },
		{ "cpu [0-9]+ ([0-9]+)", "cpu 3 250", 250 },
		{ "rate ([0-9]+)", "rate 12, 600", 12 },
		{ "^rate ([0-9]+)$", "rate 1\rrate 2\r\nrate x", 2 },

		{ "([0-9]+) ops", "12,600 ops", REFUSED },
		{ "([0-9,]+) ops", "12,600 ops", REFUSED },
		{ "rate ([0-9.]+)", "rate 1,75", REFUSED },
		{ "rate ([0-9]+),", "rate 12,600, mean", REFUSED },
		{ "([0-9]+) ops", "12 600 ops", REFUSED },
		{ "rate ([0-9]+)", "rate 12 600", REFUSED },
		{ "rate (.*)", "rate 1.2.3", REFUSED },
		{ "rate (.*)", "rate 1,2,3", REFUSED },
		{ "rate (.*)", "rate 5 of 7", REFUSED },
		{ "rate (.*)", "rate nan", REFUSED },
		{ "rate (.*)", "rate 1e999", REFUSED },
		{ ".*:([0-9.]+)", "wall 1:02.50", REFUSED },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		use_pattern(cases[i].pattern);
		expect(cases[i].text, read_text(cases[i].text), cases[i].value);
	}
}

static void a_later_run_is_read_in_the_unit_of_the_first(void)
{
	static const struct {
		const char *pattern, *first, *second;
		double ratio;
	} cases[] = {
		{ "IOPS=([0-9.k]+)", "IOPS=5100", "IOPS=10.2k", 2 },
		{ "IOPS=([0-9.]+)", "IOPS=10.2k, BW", "IOPS=5100, BW", 0.5 },
		{ "took (.*)", "took 600ms", "took 1.2s", 2 },
		{ "took ([0-9.]+)", "took 600 \u00b5s", "took 1.2 MSEC", 2 },
		{ "took ([0-9.]+)", "took 600\033[0m ms", "took 1.2\033[0;1ms", 2 },
		{ "took (.*)", "took 45s", "took 1m30s", 2 },
		{ "took (.*)", "took 1 second", "took 2 seconds", 2 },
		{ "rate (.*)", "rate 900 ops/s", "rate 1.8k ops/s", 2 },
		{ "rate (.*)", "rate 512KiB/s", "rate 1MiB/s", 2 },
		{ "rate (.*)", "rate 900 Mbits/sec", "rate 1.8 Gbits/sec", 2 },
		{ "rate ([0-9]+)", "rate 1 good", "rate 2 better", 2 },
		{ "rate ([0-9]+)", "rate 1 min=1", "rate 2 max=1", 2 },

		{ "took (.*)", "took 600", "took 1.2s", REFUSED },
		{ "took ([0-9]+)", "took 5ms", "took 5MB", REFUSED },
		{ "rate (.*)", "rate 900KB/s", "rate 1.8MB/s", REFUSED },
		{ "rate ([0-9]+)", "rate 5/s", "rate 5/min", REFUSED },
		{ "rate ([0-9.]+)", "rate 900 ops", "rate 1.8 kops", REFUSED },
		{ "rate ([0-9.]+)", "rate 900 MFLOPS", "rate 1.8 GFLOPS", REFUSED },
		{ "rate ([0-9.]+)", "rate 900k", "rate 1.8m", REFUSED },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		double first;

		use_pattern(cases[i].pattern);
		first = read_text(cases[i].first);
		check(first > 0);
		expect(cases[i].second, read_text(cases[i].second) / first, cases[i].ratio);
	}
}

static void real_programs_are_read(void)
{
	static const struct {
		const char *pattern, *unit, *files[2];
		double values[2];
	} cases[] = {
		{ "IOPS=([0-9.]+)", "", { "fio-fast", "fio-slow" }, { 8029000, 11 } },
		{ "BW=([^ ]+)", "KiB/s", { "fio-slow", "fio-fast" }, { 767, 30.6 * 0x1p20 } },
		{ "clat .*avg=([0-9.]+)", "usec", { "fio-slow", "fio-fast" },
		  { 3496.95, 0.01394 } },
		{ "99.00th=\\[ *([0-9]+)", "nsec", { "fio-fast", "fio-slow" }, { 30, 5473000 } },
		{ "Req/Sec +([0-9.]+)", "", { "wrk-slow", "wrk-fast" }, { 209.7, 1640 } },
		{ "Requests/sec:(.*)", "", { "wrk-slow", "wrk-fast" }, { 208.12, 1621.98 } },
		{ "Latency +([0-9.]+)", "us", { "wrk-fast", "wrk-slow" }, { 628.48, 4790 } },
		{ " 50% (.*)", "ms", { "wrk-slow", "wrk-fast" }, { 4.73, 0.592 } },
		{ "Transfer/sec:(.*)", "KB", { "wrk-slow", "wrk-fast" }, { 414.81, REFUSED } },
		{ "([0-9.]+) requests per", "", { "redis-quiet", "redis-full" },
		  { 73529.41, 73170.73 } },
		{ "p50=([0-9.]+)", "msec", { "redis-quiet" }, { 0.391 } },
		{ "^\"SET\",\"([0-9.]+)", "", { "redis-csv" }, { 71428.57 } },
		{ "\"([0-9.]+)\",\"[0-9.]+\"$", "", { "redis-csv" }, { 0.855 } },
		{ "([0-9.]+) +[0-9.]+$", "", { "redis-full" }, { 1.799 } },
		{ "max[[:space:]]+([0-9.]+)", "", { "redis-full" }, { 0.417 } },
		{ "Time: (.*)", "", { "hackbench" }, { 0.031 } },
		{ "mmap .* ([0-9.]+) +[0-9.]+$", "", { "stress-ng" }, { 115.38 } },
		{ "completed in (.*)", "s", { "stress-ng" }, { 0.18 } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		use_pattern(cases[i].pattern);
		for (int run = 0; run < 2 && cases[i].files[run]; run++) {
			char *path = xasprintf("tests/host/outputs/%s.txt", cases[i].files[run]);

			expect(path, read_from(open(path, O_RDONLY)), cases[i].values[run]);
		}
		if (strcmp(figure_unit(&figure), cases[i].unit) != 0)
			fail("%s: the unit is \"%s\"", figure.pattern, figure_unit(&figure));
	}
}

struct notation {
	const char *name, *thousands, *point;
	const char *units[4];
	double step;	/* from one unit to the next */
	enum { DECIMAL, EXPONENT, CLOCK, MINUTES } form;
	bool ambiguous;	/* some numbers can only be refused */
};

/* Returns the value that it has printed, after the rounding. */
static double print_number(char **text, const struct notation *notation)
{
	long whole = (long)exp10(7 * uniform());
	long hundredths = (long)random_below(2) * (long)random_below(100);
	char *digits = xasprintf("%ld", whole);
	int unit = notation->step > 0 ? (int)random_below(4) : 0;

	if (notation->form == EXPONENT) {
		append(text, "%c.%s0e+%02zu", *digits, digits + 1, strlen(digits) - 1);
		return (double)whole;
	}
	if (notation->form == CLOCK)
		append(text, "%ld:%02ld:%02ld", whole / 3600, whole / 60 % 60, whole % 60);
	else if (notation->form == MINUTES)
		append(text, "%ldm%ld", whole / 60, whole % 60);
	for (const char *at = digits; notation->form == DECIMAL && *at; at++)
		append(text, "%s%c", at > digits && !(strlen(at) % 3) ? notation->thousands : "",
		       *at);
	if (hundredths)
		append(text, "%s%02ld", notation->point, hundredths);
	append(text, "%s", notation->units[unit] ?: "");
	return ((double)whole + (double)hundredths / 100) * pow(notation->step ?: 1, unit);
}

/* Returns how many were read. The first run is the plain number 1, in the smallest unit. */
static int try_notation(const struct notation *notation, const char *pattern)
{
	const char *unit = notation->form == CLOCK ? "s" : notation->units[0] ?: "";
	int read = 0;

	use_pattern("x(.*)");
	check(read_text(xasprintf("x1%s", unit)) == 1);
	regfree(&figure.regex);
	check(!regcomp(&figure.regex, pattern, REG_EXTENDED | REG_NEWLINE));
	figure.pattern = pattern;

	for (int i = 0; i < NUMBERS; i++) {
		char *text = xstrdup("got: ");
		double wanted = print_number(&text, notation), got;

		append(&text, ";\n");
		got = read_text(text);
		if (!isnan(got))
			expect(text, got, wanted);
		read += !isnan(got);
	}
	return read;
}

/* "12.600" is the one thing that is taken on trust: as C prints it. */
static void random_numbers_are_right_or_refused(void)
{
	static const struct notation notations[] = {
		{ "plain", "", ".", { }, 0, DECIMAL, false },
		{ "decimal comma", "", ",", { }, 0, DECIMAL, false },
		{ "commas", ",", ".", { }, 0, DECIMAL, true },
		{ "spaces", " ", ",", { }, 0, DECIMAL, true },
		{ "narrow spaces", "\u202f", ",", { }, 0, DECIMAL, false },
		{ "apostrophes", "'", ".", { }, 0, DECIMAL, false },
		{ "underscores", "_", ".", { }, 0, DECIMAL, false },
		{ "exponent", "", ".", { }, 0, EXPONENT, false },
		{ "multiples", "", ".", { "", "k", "M", "G" }, 1000, DECIMAL, false },
		{ "words", "", ".", { "", " thousand", " million", " billion" }, 1000,
		  DECIMAL, false },
		{ "times", "", ".", { "ns", "us", "ms", "s" }, 1000, DECIMAL, false },
		{ "long times", ",", ".", { " nsec", " usec", " msec", " sec" }, 1000,
		  DECIMAL, true },
		{ "sizes", "", ".", { "B/s", "KiB/s", "MiB/s", "GiB/s" }, 1024, DECIMAL, false },
		{ "clock", "", ".", { }, 0, CLOCK, false },
		{ "minutes", "", ".", { "s" }, 0, MINUTES, false },
	};
	static const char * const careless[] = {
		"got: ([0-9]+)", "got: ([0-9.]+)", "got: ([0-9,.]+)", "([0-9]+)[^0-9]*;",
		"([0-9.]+)[^0-9]*;", "[0-9]+", "got: ([0-9])",
	};

	for (const struct notation *each = notations; each < notations + ARRAY_SIZE(notations);
	     each++) {
		int read = try_notation(each, "got: (.*);"), carelessly = 0;

		for (size_t i = 0; i < ARRAY_SIZE(careless); i++)
			carelessly += try_notation(each, careless[i]);
		printf("# %s: read %d of %d, and with careless patterns %d of %zu\n", each->name,
		       read, NUMBERS, carelessly, NUMBERS * ARRAY_SIZE(careless));
		check(each->ambiguous ? read > NUMBERS / 4 : read == NUMBERS);
	}
}

/* Wherever the buffer's end, or the start of what it keeps, cuts the match. */
static void a_match_is_found_anywhere_in_a_long_output(void)
{
	static const size_t cuts[] = { 4 << 20, (4 << 20) - (128 << 10) };
	size_t size = 5 << 20;
	char *text = xcalloc(size + 1, 1);

	for (int i = 0; i < 48; i++) {
		memset(text, i % 2 ? ' ' : '\n', size);
		memcpy(text + cuts[i / 2 % 2] - i / 4, "12.6k ops", 9);
		use_pattern(i % 3 ? "([0-9k]+) ops" : "(.*) ops");
		expect("a long output", read_text(text), 12600);
	}
}

int main(void)
{
	static const struct test tests[] = {
		TEST(a_number_is_read_whole),
		TEST(a_later_run_is_read_in_the_unit_of_the_first),
		TEST(real_programs_are_read),
		TEST(random_numbers_are_right_or_refused),
		TEST(a_match_is_found_anywhere_in_a_long_output),
	};

	return ktap_run(tests, ARRAY_SIZE(tests));
}

// SPDX-License-Identifier: GPL-2.0-only
/* top: the counters' rates, redrawn on a terminal and as plain lines otherwise. */

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "lib/json.h"
#include "lib/util.h"
#include "machine/platform.h"
#include "machine/shootdowns.h"
#include "measure/rates.h"
#include "report/words.h"
#include "sys/keys.h"
#include "sys/module.h"
#include "sys/watch.h"

#define BAR		40
#define SHOWN_NAMES	5
#define OTHER_LINES	22	/* of a screen, beside those of the CPUs */

static const struct column {
	const char *heading, *key;
	bool only_without_module;
} columns[NR_RATES] = {
	[RATE_REQUESTS] = { "requests", "requests", false },
	[RATE_REMOTE] = { "remote", "remote", false },
	[RATE_INTERRUPTED] = { "harts", "harts_interrupted", false },
	[RATE_SPARED] = { "spared", "harts_spared", false },
	[RATE_CATCHUPS] = { "catchups", "catchups", false },
	[RATE_TIME_SHARE] = { "time%", "time_percent", false },
	[RATE_SPARABLE_SHARE] = { "sparable%", "sparable_percent", false },
	[RATE_SBI_CALLS] = { "sbi_calls", "sbi_calls", false },
	[RATE_SBI_FENCES] = { "sbi_fences", "sbi_fences", true },
	[RATE_IPIS] = { "ipis", "ipis", true },
	[RATE_FENCE_I] = { "fence.i", "fence_i_calls", false },
	[RATE_RECEIVED] = { "received", "received", false },
};

struct frame {
	struct look old, new;
	struct causes processes;
	int watch;		/* of the interval since @new; negative without the module */
	bool remote_only;	/* of the sizes */
	bool as_json;
};

static bool has_module(const struct frame *frame)
{
	return frame->new.settings.count;
}

static bool is_unhooked(const struct frame *frame)
{
	return !has_module(frame) || !has_word(frame->new.traits, "hooks");
}

/* With what was deferred and what could have been, a line would not fit a terminal. */
static bool is_shown(const struct frame *frame, enum rate rate)
{
	if (!has_module(frame))
		return rate >= RATE_SBI_CALLS;
	if (rate == RATE_SPARED || rate == RATE_CATCHUPS || rate == RATE_SPARABLE_SHARE)
		return has_word(frame->new.traits, "spares") != (rate == RATE_SPARABLE_SHARE);
	return !columns[rate].only_without_module;
}

static int width_of(enum rate rate)
{
	return MAX(6, (int)strlen(columns[rate].heading));
}

static void print_row(const struct frame *frame, int cpu)
{
	if (cpu == ALL_CPUS)
		fputs("all ", stdout);
	else
		printf("%-4d", cpu);

	for (int rate = 0; rate < NR_RATES; rate++) {
		double value = rate_between(&frame->old, &frame->new, cpu, rate);

		if (is_shown(frame, rate) && isnan(value))
			printf(" %*s", width_of(rate), "-");
		else if (is_shown(frame, rate))
			printf(" %*.*f", width_of(rate), !!strchr(columns[rate].heading, '%'),
			       value);
	}
	putchar('\n');
}

/* As many as a terminal has room for. */
static int cpus_to_show(const struct frame *frame)
{
	struct winsize screen;

	if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &screen) || !screen.ws_row)
		return frame->new.cpus;
	return MIN(frame->new.cpus, MAX(4, screen.ws_row - OTHER_LINES));
}

static void print_rates(const struct frame *frame)
{
	int shown = cpus_to_show(frame);

	fputs("cpu ", stdout);
	for (int rate = 0; rate < NR_RATES; rate++)
		if (is_shown(frame, rate))
			printf(" %*s", width_of(rate), columns[rate].heading);
	putchar('\n');
	for (int cpu = 0; cpu < shown; cpu++)
		print_row(frame, cpu);
	if (shown < frame->new.cpus)
		printf("(%d more: pipe the output to see them)\n", frame->new.cpus - shown);
	print_row(frame, ALL_CPUS);
}

static double each_second(const struct frame *frame, double count)
{
	return count / (frame->new.time - frame->old.time);
}

static double size_rate(const struct frame *frame, const struct pair *bucket, bool remote_only)
{
	double before = strtod(pairs_get(&frame->old.histogram, bucket->name) ?: "0", NULL);
	double after = strtod(bucket->value, NULL);
	unsigned long pages = strtoul(bucket->name, NULL, 10);
	const double *remote = frame->processes.total.remote_sizes;

	if (remote_only)
		return each_second(frame, remote[pages ? __builtin_ctzl(pages) : SIZE_ALL]);
	return each_second(frame, after < before ? after : after - before);
}

/* The first row is the header. */
static struct pairs buckets_of(const struct frame *frame)
{
	const struct pairs *rows = &frame->new.histogram;

	return rows->count ? (struct pairs) { rows->at + 1, rows->count - 1 } : *rows;
}

/* The rows above MAX_SHOWN_ORDER make one, and the last is that of requests with no range. */
static void print_sizes(const struct frame *frame)
{
	double rates[MAX_SHOWN_ORDER + 3] = { }, *all = &rates[MAX_SHOWN_ORDER + 2], most = 0;
	struct pairs buckets = buckets_of(frame);

	for_each_pair(bucket, &buckets) {
		unsigned long pages = strtoul(bucket->name, NULL, 10);
		double *rate = all;

		if (pages)
			rate = &rates[MIN(__builtin_ctzl(pages), MAX_SHOWN_ORDER + 1)];
		*rate += size_rate(frame, bucket, frame->remote_only);
		most = fmax(most, *rate);
	}

	printf("\n%-11s %9s\n", "up to pages", frame->remote_only ? "remote" : "requests");
	for (const double *rate = rates; rate <= all; rate++) {
		char *name;

		if (*rate <= 0)
			continue;
		name = rate == all ? xstrdup("all") : format_pages((int)(rate - rates));
		printf("%-11s %9.0f ", name, *rate);
		for (int i = 0; i < BAR * *rate / most; i++)
			putchar('#');
		putchar('\n');
		free(name);
	}
}

static bool is_sender(const struct cause *named)
{
	return named->of[CAUSE_remote] + named->of[CAUSE_icache_remote] > 0;
}

/* Of all remote flushes, in percent. */
static double share(const struct frame *frame, const struct cause *named)
{
	return 100 * named->of[CAUSE_remote] / fmax(1, frame->processes.total.of[CAUSE_remote]);
}

static void print_senders(const struct frame *frame)
{
	int shown = 0;

	printf("\n%-15s %9s %7s %7s %7s %7s %7s\n", "name", "processes", "pid", "remote", "share",
	       "harts", "fence.i");
	for_each_cause(named, &frame->processes) {
		if (!is_sender(named) || shown++ >= SHOWN_NAMES)
			continue;
		printf("%-15s %9d ", named->name, named->processes);
		if (named->processes == 1 && named->pid)
			printf("%7ld", named->pid);
		else
			printf("%7s", "-");
		printf(" %7.0f %6.1f%% %7.0f %7.0f\n", each_second(frame, named->of[CAUSE_remote]),
		       share(frame, named), each_second(frame, named->of[CAUSE_harts_interrupted]),
		       each_second(frame, named->of[CAUSE_icache_remote]));
	}
}

static void print_frame(const struct frame *frame)
{
	const struct pairs *settings = &frame->new.settings;

	if (isatty(STDOUT_FILENO))
		fputs("\033[H\033[J", stdout);
	if (has_module(frame))
		printf("policy=%s threshold=%s profile=%s", pairs_get(settings, "policy"),
		       pairs_get(settings, "threshold"), pairs_get(settings, "profile"));
	else
		printf("%s: the firmware's and the kernel's counts", module_is_built_in() ?
		       "rvtlb has refused to start" : "The module is not loaded");
	puts("; each second; - is not counted\n");

	print_rates(frame);
	if (!is_unhooked(frame)) {
		print_sizes(frame);
		print_senders(frame);
	}
	putchar('\n');
	if (keys_are_ours())
		printf("q: quit  r: sizes of %s\n", frame->remote_only ? "all requests" :
									"remote flushes alone");
}

static void json_rates(const char *key, const struct frame *frame, int cpu)
{
	json_object(key);
	if (cpu != ALL_CPUS)
		json_count("cpu", cpu);
	for (int rate = 0; rate < NR_RATES; rate++)
		json_number(columns[rate].key, rate_between(&frame->old, &frame->new, cpu, rate));
	json_close();
}

static void json_sizes(const char *key, const struct frame *frame, bool remote_only)
{
	struct pairs buckets = buckets_of(frame);

	json_object(key);
	for_each_pair(bucket, &buckets)
		json_number(bucket->name,
			    is_unhooked(frame) ? NAN : size_rate(frame, bucket, remote_only));
	json_close();
}

static void json_sender(const struct frame *frame, const struct cause *named)
{
	json_object(NULL);
	json_count("pid", named->pid);
	json_string("name", named->name);
	json_number("percent", share(frame, named));
	json_count("count", named->processes);
	json_number("remote", each_second(frame, named->of[CAUSE_remote]));
	json_number("harts_interrupted", each_second(frame, named->of[CAUSE_harts_interrupted]));
	json_number("fence_i_calls", each_second(frame, named->of[CAUSE_icache_remote]));
	json_close();
}

static void json_frame(const struct frame *frame)
{
	json_begin(stdout);
	json_number("seconds", frame->new.time - frame->old.time);
	json_pairs("settings", &frame->new.settings);
	json_array("cpus");
	for (int cpu = 0; cpu < frame->new.cpus; cpu++)
		json_rates(NULL, frame, cpu);
	json_close();
	json_rates("total", frame, ALL_CPUS);
	json_sizes("histogram", frame, false);
	json_sizes("remote_histogram", frame, true);

	json_array("processes");
	for_each_cause(named, &frame->processes)
		if (is_sender(named))
			json_sender(frame, named);
	json_close();
	json_end();
}

/* Whether the firmware sees the flushes can change with the transport. */
static struct look look(void)
{
	static char *last;
	static bool firmware_sees;
	char *settings = module_is_loaded() ? module_fact("config") : xstrdup("");

	if (!last || strcmp(last, settings) != 0)
		firmware_sees = firmware_sees_flushes();
	free(last);
	last = settings;
	return look_take(firmware_sees);
}

/* Returns false if the user has had enough. */
static bool await_next(struct frame *frame, double interval)
{
	int key;

	while ((key = keys_wait(frame->new.time + interval))) {
		if (key == 'q')
			return false;
		if (key != 'r')
			continue;
		frame->remote_only = !frame->remote_only;
		if (frame->old.counts && !frame->as_json)
			print_frame(frame);
	}
	return true;
}

/*
 * A watch for each interval, since it has room for only so many processes. The next opens
 * before the last closes, or the module would flip a static key twice in each interval.
 */
static bool take_frame(struct frame *frame, double interval)
{
	bool goes_on = await_next(frame, interval);
	int next = watch_start("processes", "0");

	causes_free(&frame->processes);
	if (frame->watch >= 0)
		frame->processes = watch_read(frame->watch);
	look_free(&frame->old);
	frame->old = frame->new;
	frame->new = look();
	if (frame->watch >= 0)
		close(frame->watch);
	frame->watch = next;
	return goes_on;
}

void cmd_top(const struct options *options)
{
	double interval = options->interval > 0 ? options->interval : 1;
	long left = options->count;
	struct frame frame = {
		.new = look(), .remote_only = options->remote, .as_json = options->json,
	};

	if (!has_module(&frame) && isnan(count_sbi_calls(ALL_CPUS)))
		die("%s (%s)", module_absence(),
		    platform_is_kvm() ? "KVM does not count remote fences" :
		    "the firmware's counters would need root and CONFIG_RISCV_PMU_SBI");

	frame.watch = watch_start("processes", "0");
	while (take_frame(&frame, interval)) {
		(options->json ? json_frame : print_frame)(&frame);
		if (fflush(stdout) || !--left)
			break;
	}
	causes_free(&frame.processes);
	look_free(&frame.old);
	look_free(&frame.new);
}

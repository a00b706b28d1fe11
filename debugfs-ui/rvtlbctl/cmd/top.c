// SPDX-License-Identifier: GPL-2.0-only
/* top: the counters' rates, redrawn on a terminal and as plain lines otherwise. */

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "lib/json.h"
#include "lib/util.h"
#include "sys/platform.h"
#include "sys/rates.h"
#include "sys/senders.h"
#include "sys/shootdowns.h"

#define BAR		40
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
};

struct frame {
	struct look old, new;
	struct sender senders[MAX_SENDERS];
	int nr_senders;		/* -1 if they cannot be traced */
};

static bool has_module(const struct frame *frame)
{
	return frame->new.settings.count;
}

static bool is_unhooked(const struct frame *frame)
{
	return !has_module(frame) || !has_word(frame->new.traits, "hooks");
}

static bool is_shown(const struct frame *frame, enum rate rate)
{
	return has_module(frame) ? !columns[rate].only_without_module : rate >= RATE_SBI_CALLS;
}

static int width_of(enum rate rate)
{
	return MAX(7, (int)strlen(columns[rate].heading));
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

static double size_rate(const struct frame *frame, const struct pair *bucket)
{
	double before = strtod(pairs_get(&frame->old.histogram, bucket->name) ?: "0", NULL);
	double after = strtod(bucket->value, NULL);

	return (after < before ? after : after - before) / (frame->new.time - frame->old.time);
}

static void print_sizes(const struct frame *frame)
{
	double most = 0;

	for_each_pair(bucket, &frame->new.histogram)
		most = fmax(most, size_rate(frame, bucket));

	printf("\n%-11s %9s\n", "up to pages", "requests");
	for_each_pair(bucket, &frame->new.histogram) {
		double rate = size_rate(frame, bucket);

		if (rate <= 0)
			continue;
		printf("%-11s %9.0f ", bucket->name, rate);
		for (int i = 0; i < BAR * rate / most; i++)
			putchar('#');
		putchar('\n');
	}
}

static void print_senders(const struct frame *frame)
{
	if (frame->nr_senders < 0) {
		puts("\nTo see which processes flush, mount tracefs (CONFIG_EVENT_TRACING).");
		return;
	}
	printf("\n%7s %-15s %s\n", "pid", "process", "share of remote flushes");
	for (const struct sender *each = frame->senders; each < frame->senders + frame->nr_senders;
	     each++)
		printf("%7ld %-15s %5.1f%%\n", each->pid, each->name, each->share);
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
		fputs("The module is not loaded: the firmware's and the kernel's counts", stdout);
	puts("; each second; - is not counted\n");

	print_rates(frame);
	if (!is_unhooked(frame)) {
		print_sizes(frame);
		print_senders(frame);
	}
	putchar('\n');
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

static void json_frame(const struct frame *frame)
{
	json_begin();
	json_number("seconds", frame->new.time - frame->old.time);
	json_pairs("settings", &frame->new.settings);
	json_array("cpus");
	for (int cpu = 0; cpu < frame->new.cpus; cpu++)
		json_rates(NULL, frame, cpu);
	json_close();
	json_rates("total", frame, ALL_CPUS);

	json_object("histogram");
	for_each_pair(bucket, &frame->new.histogram)
		if (bucket != frame->new.histogram.at)
			json_number(bucket->name,
				    is_unhooked(frame) ? NAN : size_rate(frame, bucket));
	json_close();

	json_array("processes");
	for (int i = 0; i < frame->nr_senders; i++) {
		json_object(NULL);
		json_count("pid", frame->senders[i].pid);
		json_string("name", frame->senders[i].name);
		json_number("percent", frame->senders[i].share);
		json_close();
	}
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

void cmd_top(const struct options *options)
{
	double interval = options->interval > 0 ? options->interval : 1;
	struct timespec nap = { (time_t)interval, (long)(fmod(interval, 1) * 1e9) };
	long left = options->json ? 1 : options->count;
	struct frame frame = { .new = look(), .nr_senders = -1 };
	bool traced;

	if (options->json && options->count > 1)
		die_usage("--json prints one document, of one interval: drop --count");
	if (!has_module(&frame) && isnan(count_sbi_calls(ALL_CPUS)))
		die("the module is not loaded: run insmod rvtlb.ko (%s)",
		    platform_is_kvm() ? "KVM does not count remote fences" :
		    "the firmware's counters would need root and CONFIG_RISCV_PMU_SBI");
	traced = has_module(&frame) && senders_watch();

	do {
		nanosleep(&nap, NULL);
		frame.old = frame.new;
		frame.new = look();
		if (traced)
			frame.nr_senders = senders_take(frame.senders);
		(options->json ? json_frame : print_frame)(&frame);
		look_free(&frame.old);
	} while (!fflush(stdout) && --left);
	look_free(&frame.new);
}

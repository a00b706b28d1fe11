// SPDX-License-Identifier: GPL-2.0-only

#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/util.h"
#include "machine/platform.h"
#include "machine/shootdowns.h"
#include "sys/cpus.h"
#include "sys/siblings.h"
#include "sys/undo.h"

/* The SBI PMU extension's firmware events, as raw perf events. */
#define FIRMWARE_EVENT		(1ULL << 63)

enum sum { CALLS, FENCES, FENCE_I_CALLS, FENCES_I };

/* Each of the first two sums has an event without an ASID, and one with. */
static const struct event {
	unsigned int code;
	enum sum sum;
} events[] = {
	{ 10, CALLS }, { 12, CALLS }, { 11, FENCES }, { 13, FENCES },
	{ 8, FENCE_I_CALLS }, { 9, FENCES_I },
};

#define NR_EVENTS		((int)ARRAY_SIZE(events))

static struct counter {
	int fd, cpu;
	enum sum sum;
} *counters;
static size_t nr_counters;

/* Part of a count would mislead, so any failure but an offline CPU leaves none. */
static void open_counters(void)
{
	int wanted = cpus_possible() * NR_EVENTS;

	counters = xcalloc(wanted, sizeof(*counters));
	/* KVM offers these events, and never counts them. */
	if (platform_is_kvm())
		return;

	for (int i = 0; i < wanted; i++) {
		const struct event *event = &events[i % NR_EVENTS];
		struct counter counter = { .cpu = i / NR_EVENTS, .sum = event->sum };
		struct perf_event_attr attr = {
			.type = PERF_TYPE_RAW,
			.size = sizeof(attr),
			.config = FIRMWARE_EVENT | event->code,
			.pinned = 1,
		};

		counter.fd = (int)syscall(SYS_perf_event_open, &attr, -1, counter.cpu, -1,
					  PERF_FLAG_FD_CLOEXEC);
		if (counter.fd >= 0) {
			counters[nr_counters++] = counter;
		} else if (errno != ENODEV) {
			while (nr_counters)
				close(counters[--nr_counters].fd);
			return;
		}
	}
}

/* Reading another CPU's counter takes an IPI. */
static double read_firmware(int cpu, enum sum which)
{
	uint64_t count;
	double sum = 0;

	if (!counters)
		open_counters();

	for (size_t i = 0; i < nr_counters; i++) {
		if (counters[i].sum != which || (cpu != ALL_CPUS && cpu != counters[i].cpu))
			continue;
		if (read(counters[i].fd, &count, sizeof(count)) != sizeof(count))
			return NAN;
		sum += (double)count;
	}
	return nr_counters ? sum : NAN;
}

double count_sbi_calls(int cpu)
{
	return read_firmware(cpu, CALLS);
}

double count_sbi_fences(int cpu)
{
	return read_firmware(cpu, FENCES);
}

double count_sbi_fence_i(int cpu)
{
	return read_firmware(cpu, FENCE_I_CALLS);
}

double count_sbi_fence_i_received(int cpu)
{
	return read_firmware(cpu, FENCES_I);
}

double count_ipis(int cpu)
{
	char *text = peek_file("/proc/interrupts");
	char *end = text ? strstr(text, "Function call interrupts") : NULL;
	double sum = NAN;

	if (end) {
		char *header = text, *at;

		*end = '\0';
		at = strrchr(text, ':');
		text[strcspn(text, "\n")] = '\0';
		/* Only online CPUs have a column. */
		for (sum = 0; at && at < end && (header = strstr(header, "CPU"));) {
			long column = strtol(header + strlen("CPU"), &header, 10);
			double count = strtod(at + 1, &at);

			if (cpu == ALL_CPUS || cpu == column)
				sum += count;
		}
	}
	return sum;
}

static int last_to_run;

static void note_running(int hart)
{
	WRITE_ONCE(last_to_run, hart);
}

/*
 * Whether @count goes up with some flushes that another hart has to hear of. A
 * policy may spare that hart whenever it runs another task. So each flush waits
 * until the sibling is seen to run, and a few may miss it even so.
 */
static bool sees_flushes(double (*count)(int cpu), int flushes)
{
	pid_t child = undo_fork();

	if (!child) {
		char *page = xmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE);
		double before;

		cpus_pin(0);
		siblings_start(1, 1, note_running);
		before = count(ALL_CPUS);
		for (int i = 0; i < flushes; i++) {
			WRITE_ONCE(*page, 1);
			note_running(0);
			while (!READ_ONCE(last_to_run))
				;
			madvise(page, 1, MADV_DONTNEED);
		}
		_exit(count(ALL_CPUS) - before >= 0.75 * flushes ? EXIT_SUCCESS : EXIT_FAILURE);
	}
	return !wait_for(child);
}

bool firmware_sees_flushes(void)
{
	if (isnan(count_sbi_calls(ALL_CPUS)))
		return false;
	return cpus_count() == 1 || sees_flushes(count_sbi_calls, 16);
}

/* That takes an interrupt controller, which no extension of the CPU's implies. */
bool flushes_go_by_ipi(void)
{
	/* Many, since such interrupts have other causes too. */
	return cpus_count() > 1 && sees_flushes(count_ipis, 256);
}

/* OpenSBI adds an event only to the first counter that has asked for it. */
const char *firmware_blindness(void)
{
	if (platform_is_kvm())
		return "KVM does not count remote fences";
	if (!nr_counters)
		return "the firmware's counters need root and CONFIG_RISCV_PMU_SBI";
	if (flushes_go_by_ipi())
		return "the firmware does not see a flush by IPI; observe counts those";
	return "another program, such as rvtlbctl top or perf, has the firmware's counters";
}

// SPDX-License-Identifier: GPL-2.0-only

#include <ctype.h>
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/cpus.h"

static cpu_set_t given, allowed;

/* The file reads as "1,4-7". */
static void add_isolated(cpu_set_t *set)
{
	char *text = read_file("/sys/devices/system/cpu/isolated");

	for (char *at = text; at && isdigit((unsigned char)*at); at += *at == ',') {
		long cpu = strtol(at, &at, 10), last = *at == '-' ? strtol(at + 1, &at, 10) : cpu;

		for (; cpu <= last; cpu++)
			CPU_SET(cpu, set);
	}
	free(text);
}

static void find_cpus(void)
{
	cpu_set_t wider;

	if (sched_getaffinity(0, sizeof(given), &given))
		die("sched_getaffinity: %s", strerror(errno));
	allowed = given;
	wider = given;
	add_isolated(&wider);
	if (CPU_EQUAL(&wider, &given) || CPU_COUNT(&wider) < cpus_online())
		return;

	/* The kernel leaves out those that are offline, or outside our cpuset. */
	sched_setaffinity(0, sizeof(wider), &wider);
	sched_getaffinity(0, sizeof(allowed), &allowed);
	sched_setaffinity(0, sizeof(given), &given);
}

int cpus_count(void)
{
	if (!CPU_COUNT(&allowed))
		find_cpus();
	return CPU_COUNT(&allowed);
}

int cpus_nth(int nth)
{
	int cpu = 0;

	nth %= cpus_count();
	while (!CPU_ISSET(cpu, &allowed) || nth--)
		cpu++;
	return cpu;
}

void cpus_pin(int nth)
{
	int cpu = cpus_nth(nth);
	cpu_set_t one;

	CPU_ZERO(&one);
	CPU_SET(cpu, &one);
	if (sched_setaffinity(0, sizeof(one), &one))
		die("cannot run on CPU %d: %s", cpu, strerror(errno));
}

void cpus_unpin(void)
{
	if (cpus_count())
		sched_setaffinity(0, sizeof(given), &given);
}

/* musl's sysconf() counts only the CPUs that the caller may run on. */
static int count_in(const char *path, const char *word)
{
	char *text = read_file(path);
	int count = 0;

	if (!text)
		die("%s: %s", path, strerror(errno));
	for (const char *at = text; (at = strstr(at, word)); at++)
		count++;
	free(text);
	return count;
}

int cpus_online(void)
{
	return count_in("/proc/stat", "\ncpu");
}

int cpus_possible(void)
{
	static int count;

	if (!count)
		count = count_in("/proc/softirqs", "CPU");
	return count;
}

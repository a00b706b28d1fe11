// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: received FIRST LAST COMMAND...
 *
 * Run the command. Then print as JSON how long it took, and how many remote fences the CPUs
 * from FIRST to LAST received meanwhile, by the firmware's count.
 */

#include <math.h>
#include <spawn.h>
#include <unistd.h>

#include "lib/util.h"
#include "machine/shootdowns.h"

static long first, last;

static double sum(double (*count)(int cpu))
{
	double total = 0;

	for (long cpu = first; cpu <= last; cpu++)
		total += count((int)cpu);
	if (isnan(total))
		die("the firmware's counters cannot be read");
	return total;
}

int main(int argc, char **argv)
{
	double flushes, fence_i, seconds;
	pid_t child;

	if (argc < 4)
		die_usage("usage: received FIRST LAST COMMAND...");
	first = parse_number("FIRST", argv[1], 0, sysconf(_SC_NPROCESSORS_CONF) - 1);
	last = parse_number("LAST", argv[2], first, sysconf(_SC_NPROCESSORS_CONF) - 1);

	flushes = sum(count_sbi_fences);
	fence_i = sum(count_sbi_fence_i_received);
	seconds = now();
	if (posix_spawnp(&child, argv[3], NULL, NULL, argv + 3, environ))
		die("cannot run %s", argv[3]);
	await_success(child, argv[3]);
	seconds = now() - seconds;
	flushes = sum(count_sbi_fences) - flushes;
	fence_i = sum(count_sbi_fence_i_received) - fence_i;

	printf("{\"flushes\": %.0f, \"fence_i\": %.0f, \"all\": %.0f, \"seconds\": %f}\n", flushes,
	       fence_i, flushes + fence_i, seconds);
	return 0;
}

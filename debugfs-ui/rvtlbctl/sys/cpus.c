// SPDX-License-Identifier: GPL-2.0-only

#include <errno.h>
#include <sched.h>
#include <string.h>

#include "lib/util.h"
#include "sys/cpus.h"

static cpu_set_t allowed;

int cpus_count(void)
{
	if (!CPU_COUNT(&allowed) && sched_getaffinity(0, sizeof(allowed), &allowed))
		die("sched_getaffinity: %s", strerror(errno));
	return CPU_COUNT(&allowed);
}

void cpus_pin(int nth)
{
	cpu_set_t one;
	int cpu = 0;

	nth %= cpus_count();
	while (!CPU_ISSET(cpu, &allowed) || nth--)
		cpu++;

	CPU_ZERO(&one);
	CPU_SET(cpu, &one);
	if (sched_setaffinity(0, sizeof(one), &one))
		die("cannot run on CPU %d: %s", cpu, strerror(errno));
}

void cpus_unpin(void)
{
	if (cpus_count())
		sched_setaffinity(0, sizeof(allowed), &allowed);
}

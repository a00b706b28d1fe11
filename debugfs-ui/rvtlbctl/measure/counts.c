// SPDX-License-Identifier: GPL-2.0-only

#include <math.h>
#include <unistd.h>

#include "machine/shootdowns.h"
#include "measure/counts.h"
#include "sys/module.h"
#include "sys/stats.h"

#define COUNT_NAME(name)	#name,
const char * const count_names[] = { MODULE_COUNTS(COUNT_NAME) };

static void read_module(struct counts *counts)
{
	for (int i = 0; i < COUNT_SBI_CALLS; i++)
		counts->of[i] = NAN;
	if (module_is_readable())
		module_totals(count_names, COUNT_SBI_CALLS, counts->of);
}

static void read_firmware(struct counts *counts)
{
	counts->of[COUNT_SBI_CALLS] = count_sbi_calls(ALL_CPUS);
	counts->of[COUNT_SBI_FENCES] = count_sbi_fences(ALL_CPUS);
	counts->of[COUNT_SBI_FENCE_I] = count_sbi_fence_i(ALL_CPUS);
}

/* In this order, and back: reading the firmware's counters takes IPIs. */
void counts_start(struct counts *counts)
{
	read_module(counts);
	read_firmware(counts);
	counts->of[COUNT_IPIS] = count_ipis(ALL_CPUS);
}

void counts_stop(struct counts *counts)
{
	struct counts end;

	end.of[COUNT_IPIS] = count_ipis(ALL_CPUS);
	read_firmware(&end);
	read_module(&end);
	/* One that has gone down was reset meanwhile. */
	for (int i = 0; i < NR_COUNTS; i++)
		counts->of[i] = end.of[i] >= counts->of[i] ? end.of[i] - counts->of[i] : NAN;
}

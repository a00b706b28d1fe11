// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: wakes
 *
 * Print as JSON what the meter counts on all harts for the median operation of the
 * workload "wake". Only those are looked at in which each of its harts has slept and been
 * woken, and no tick has come: how many others there are depends on the host.
 */

#include <stdio.h>

#include "lib/util.h"
#include "measure/workload.h"
#include "metered.h"
#include "sys/cpus.h"

#define MAX_TRIES	(100 * SAMPLES)
#define INTERRUPTS	4	/* an IPI to each hart, taken by the firmware and by the kernel */

static struct counts count_all(void)
{
	static struct answer answer;
	struct counts sum = { };

	read_meter(&answer);
	for (unsigned int hart = 0; hart < answer.nr_harts; hart++)
		add_counts(&sum, &answer.harts[hart]);
	return sum;
}

int main(void)
{
	struct workload workload = workload_parse("wake");
	int instructions[SAMPLES], atomics[SAMPLES], misses[SAMPLES];
	struct counts before, after;
	struct arena arena;

	cpus_pin(0);
	arena = workload_arena(&workload);
	after = count_all();
	for (int kept = 0, tries = 0; kept < SAMPLES; tries++) {
		if (tries == MAX_TRIES)
			die("in only %d operations of %d did both harts sleep", kept, tries);
		before = after;
		workload.type->operate(&arena);
		after = count_all();
		instructions[kept] = (int)(after.instructions - before.instructions);
		atomics[kept] = (int)(after.module_atomics - before.module_atomics);
		misses[kept] = (int)(after.misses - before.misses);
		kept += after.interrupts - before.interrupts == INTERRUPTS;
	}
	printf("{\"instructions\": %d, \"atomics\": %d, \"misses\": %d}\n",
	       median(instructions), median(atomics), median(misses));
	return 0;
}

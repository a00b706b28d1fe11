// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: getppids
 *
 * Print as JSON the instructions of the median getppid() on the last CPU, by the meter.
 */

#include <stdio.h>
#include <unistd.h>

#include "guest/metered.h"
#include "sys/cpus.h"

static int count_instructions(void)
{
	static struct answer answer;

	read_meter(&answer);
	return (int)answer.harts[answer.this_hart].instructions;
}

/* With the reading of the meter. */
static int measure(bool with_call)
{
	int instructions[SAMPLES];

	for (int i = 0; i < SAMPLES; i++) {
		int before = count_instructions();

		if (with_call)
			getppid();
		instructions[i] = count_instructions() - before;
	}
	return median(instructions);
}

int main(void)
{
	cpus_pin(cpus_count() - 1);
	printf("{\"instructions\": %d}\n", measure(true) - measure(false));
	return 0;
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: pages WORKLOAD POLICY...
 *
 * For each policy, print as JSON what hart 0 does in the median operation of a workload of
 * rvtlbctl's: the atomic writes in a module, the pages that the kernel touches, and how many of
 * them are a module's. Each operation starts with an empty TLB, and in one that is large enough it
 * then misses once for each page. The instructions, outside the firmware, are the fewest of any.
 * One process does them all, since the count depends on where its task, mm and tables lie.
 */

#include <stdio.h>

#include "measure/workload.h"
#include "metered.h"
#include "sys/cpus.h"
#include "sys/module.h"
#include "sys/siblings.h"
#include "sys/undo.h"
#include "tell.h"

static void print_pages(const struct workload *workload, struct arena *arena)
{
	static struct answer before, after;
	int all[SAMPLES], module[SAMPLES], instructions[SAMPLES], atomics[SAMPLES];

	for (int i = 0; i < SAMPLES; i++) {
		struct counts old, new;

		set_mark(MARK_FORGET, &before);
		workload->type->operate(arena);
		read_meter(&after);
		old = before.harts[before.this_hart];
		new = after.harts[after.this_hart];
		all[i] = (int)(new.misses - new.user_misses - (old.misses - old.user_misses));
		module[i] = (int)(new.module_misses - old.module_misses);
		instructions[i] = (int)(new.instructions - new.in_firmware -
					(old.instructions - old.in_firmware));
		atomics[i] = (int)(new.module_atomics - old.module_atomics);
	}
	/* While it waits for another hart, most operations may meet a timer tick. */
	qsort(instructions, SAMPLES, sizeof(*instructions), by_value);
	printf("\"all\": %d, \"module\": %d, \"instructions\": %d, \"atomics\": %d}\n",
	       median(all), median(module), instructions[0], median(atomics));
}

int main(int argc, char **argv)
{
	struct workload workload;
	struct arena arena;
	pid_t child;

	if (argc < 3)
		die_usage("usage: pages WORKLOAD POLICY...");

	/* A new address space, which has run on no other hart. */
	workload = workload_parse(argv[1]);
	cpus_pin(0);
	child = undo_fork();
	if (child)
		return wait_for(child) != 0;

	arena = workload_arena(&workload);
	if (workload.threads > 1)
		siblings_start(1, workload.siblings == SIBLINGS_BUSY, NULL);
	for (int i = 2; i < argc; i++) {
		tell(RVTLB "policy", argv[i]);
		printf("{\"workload\": \"%s\", \"config\": \"%s\", ", argv[1], argv[i]);
		print_pages(&workload, &arena);
	}
	return 0;
}

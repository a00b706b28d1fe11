// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: threads SECONDS [PER_SECOND]
 *
 * For so long, start a thread on each hart and join them all, again and again. Each has
 * a stack of its own, which is unmapped after it. Print how many rounds that made.
 * PER_SECOND limits the rounds, so that two policies can be given the same work.
 */

#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/cpus.h"

#define STACK_SIZE	(256 << 10)

static void *visit(void *hart)
{
	cpus_pin((int)(long)hart);
	return NULL;
}

static void play_round(long harts)
{
	static pthread_t threads[CPU_SETSIZE];
	static void *stacks[CPU_SETSIZE];
	pthread_attr_t attributes;

	pthread_attr_init(&attributes);
	for (long hart = 0; hart < harts; hart++) {
		stacks[hart] = xmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE);
		pthread_attr_setstack(&attributes, stacks[hart], STACK_SIZE);
		if (pthread_create(&threads[hart], &attributes, visit, (void *)hart))
			die("cannot start a thread");
	}
	for (long hart = 0; hart < harts; hart++) {
		pthread_join(threads[hart], NULL);
		munmap(stacks[hart], STACK_SIZE);
	}
}

int main(int argc, char **argv)
{
	long seconds, per_second, rounds = 0, harts = cpus_count();
	double start = now();

	if (argc < 2 || argc > 3)
		die_usage("usage: threads SECONDS [PER_SECOND]");
	seconds = parse_number("SECONDS", argv[1], 1, 3600);
	per_second = argc == 3 ? parse_number("PER_SECOND", argv[2], 1, 1000) : 0;

	while (now() - start < (double)seconds) {
		if (per_second && (double)rounds > (now() - start) * (double)per_second) {
			usleep(20000);
			continue;
		}
		play_round(harts);
		rounds++;
	}
	printf("%ld\n", rounds);
	return 0;
}

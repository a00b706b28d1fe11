// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: rewrite CASE ROUNDS
 *
 * For the judge. Change some code on CPU 0, call riscv_flush_icache(), and run the code on
 * CPU 1, which has run its old version.
 *
 *   shared-spinning	Another process runs it, from shared memory, and is on its CPU meanwhile.
 *   shared-asleep	The same, but that CPU is idle meanwhile.
 *   local		The flush has the local flag, and the thread then moves.
 *   prctl		The same, while a thread on CPU 1 calls the icache prctl. Another
 *			process runs there before the first thread arrives.
 */

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/cachectl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/code.h"
#include "sys/cpus.h"

#define PAGE		4096
#define FLUSH_LOCAL	1

static struct {
	sem_t go, done;
	bool spin, started;
} *shared;

static char *code;

static void keep_busy(void (*work)(void))
{
	WRITE_ONCE(shared->started, true);
	while (READ_ONCE(shared->spin))
		if (work)
			work();
}

static void await_busy(void)
{
	while (!READ_ONCE(shared->started))
		;
	WRITE_ONCE(shared->started, false);
}

/* On CPU 1, until it is killed. In each turn it waits for the spin to end, and runs @page. */
static pid_t start_neighbour(const char *page)
{
	pid_t child = fork();

	if (child)
		return child;
	cpus_pin(1);
	for (;;) {
		sem_wait(&shared->go);
		keep_busy(NULL);
		if (page)
			code_run(page);
		sem_post(&shared->done);
	}
}

static void let_neighbour_run(void)
{
	sem_post(&shared->go);
	sem_wait(&shared->done);
	WRITE_ONCE(shared->started, false);
}

static void rewrite_shared(unsigned char value, bool spinning)
{
	WRITE_ONCE(shared->spin, spinning);
	if (spinning) {
		sem_post(&shared->go);
		await_busy();
	} else {
		usleep(2000);
	}

	code_write(code, value);
	code_publish(code, CODE_SIZE);

	WRITE_ONCE(shared->spin, false);
	if (spinning)
		sem_wait(&shared->done);
	else
		let_neighbour_run();
}

static void call_prctl(void)
{
	if (prctl(PR_RISCV_SET_ICACHE_FLUSH_CTX, PR_RISCV_CTX_SW_FENCEI_OFF,
		  PR_RISCV_SCOPE_PER_THREAD, 0, 0))
		die("this kernel has no icache prctl");
}

static void *race(void *unused)
{
	cpus_pin(1);
	keep_busy(call_prctl);
	return unused;
}

static void rewrite_own(unsigned char value, bool with_prctl)
{
	pthread_t racer;

	cpus_pin(0);
	WRITE_ONCE(shared->spin, with_prctl);
	if (with_prctl) {
		if (pthread_create(&racer, NULL, race, NULL))
			die("no thread could be started");
		await_busy();
	}

	code_write(code, value);
	__riscv_flush_icache(code, code + CODE_SIZE, FLUSH_LOCAL);

	WRITE_ONCE(shared->spin, false);
	if (with_prctl) {
		pthread_join(racer, NULL);
		let_neighbour_run();
	}
	cpus_pin(1);
	code_run(code);
}

int main(int argc, char **argv)
{
	int all = PROT_READ | PROT_WRITE | PROT_EXEC;
	bool is_shared;
	pid_t neighbour;
	long rounds;

	if (argc != 3)
		die_usage("usage: rewrite CASE ROUNDS");
	rounds = parse_number("ROUNDS", argv[2], 1, 100000);
	is_shared = starts_with(argv[1], "shared");

	shared = xmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED);
	sem_init(&shared->go, true, 0);
	sem_init(&shared->done, true, 0);
	code = xmap(NULL, PAGE, all, is_shared ? MAP_SHARED : MAP_PRIVATE);
	code_write(code, 0);
	code_publish(code, CODE_SIZE);
	neighbour = start_neighbour(is_shared ? code : NULL);

	/* The stock kernel reaches CPU 1 only because this process has run there. */
	cpus_pin(1);
	code_run(code);
	let_neighbour_run();
	cpus_pin(0);

	for (long round = 1; round <= rounds; round++) {
		if (is_shared)
			rewrite_shared(round, !strcmp(argv[1], "shared-spinning"));
		else
			rewrite_own(round, !strcmp(argv[1], "prctl"));
	}
	kill(neighbour, SIGKILL);
	wait_for(neighbour);
	return 0;
}

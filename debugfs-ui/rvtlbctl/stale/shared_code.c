// SPDX-License-Identifier: GPL-2.0-only
/*
 * Two processes, each on a hart of its own, take turns to map a file as code. The one
 * rewrites it in between. Linux 6.12 flushes only for the first to map the page after
 * that, so the other one's hart keeps the old instructions.
 */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/util.h"
#include "stale/changes.h"
#include "sys/code.h"
#include "sys/cpus.h"
#include "sys/undo.h"

/* No other case has code at this offset in a page, so a report of it tells which this is. */
#define OFFSET	0x7c0

static const char *write_file_code(int file, unsigned char value)
{
	char text[CODE_SIZE];

	code_write(text, value);
	return pwrite(file, text, sizeof(text), OFFSET) < 0 ? strerror(errno) : NULL;
}

/* Returns false if it cannot be mapped. */
static bool map_and_run(int file, unsigned char expected)
{
	char *page = mmap(NULL, SMALL_PAGE, PROT_READ | PROT_EXEC, MAP_SHARED, file, 0);

	if (page == MAP_FAILED)
		return false;
	trial->stale |= code_run(page + OFFSET) != expected;
	munmap(page, SMALL_PAGE);
	return true;
}

static _Noreturn void witness(int file)
{
	cpus_pin(trial->hart);
	trial->was_changed = map_and_run(file, OLD);
	sem_post(&trial->cached);
	if (!trial->asleep)
		spin();
	sem_wait(&trial->changed);
	map_and_run(file, NEW);
	_exit(EXIT_SUCCESS);
}

const char *try_shared_code(void)
{
	int file = memfd_create("code", 0);
	const char *reason;
	pid_t child;

	if (file < 0)
		return "it needs memfd_create(), and so CONFIG_TMPFS";
	reason = write_file_code(file, OLD);
	if (reason) {
		close(file);
		return reason;
	}

	child = undo_fork();
	if (!child)
		witness(file);
	sem_wait(&trial->cached);
	if (trial->asleep)
		usleep(500);

	reason = write_file_code(file, NEW);
	map_and_run(file, NEW);
	sem_post(&trial->changed);
	__atomic_store_n(&trial->spin_over, 1, __ATOMIC_RELEASE);
	wait_for(child);
	close(file);
	if (!trial->was_changed)
		return "a memfd may not hold code: run outside that sandbox or security policy";
	return reason;
}

// SPDX-License-Identifier: GPL-2.0-only
/* The ways to change a mapping, and for each what a stale translation would let a witness do. */

#include <errno.h>
#include <fcntl.h>
#include <linux/mempolicy.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/util.h"
#include "stale/changes.h"
#include "sys/undo.h"

struct trial *trial;

static _Thread_local struct landing {
	sigjmp_buf here;
} *on_fault;

static void fault_handler(int number)
{
	if (on_fault)
		siglongjmp(on_fault->here, 1);
	signal(number, SIG_DFL);
}

void catch_faults(void)
{
	struct sigaction action = { .sa_handler = fault_handler, .sa_flags = SA_NODEFER };

	sigaction(SIGSEGV, &action, NULL);
}

int try_access(char *probe, char value)
{
	struct landing landing;
	int result = FAULT;

	on_fault = &landing;
	if (!sigsetjmp(landing.here, 0)) {
		if (value)
			WRITE_ONCE(*probe, value);
		result = (unsigned char)READ_ONCE(*probe);
	}
	on_fault = NULL;
	return result;
}

static bool is_present(const char *probe)
{
	static int pagemap;
	off_t page = (off_t)((uintptr_t)probe / SMALL_PAGE);
	uint64_t entry;

	if (!pagemap)
		pagemap = open("/proc/self/pagemap", O_RDONLY);
	if (pread(pagemap, &entry, sizeof(entry), page * (off_t)sizeof(entry)) < 0)
		die("/proc/self/pagemap: %s", strerror(errno));
	return entry >> 63;
}

static const char *error_if(bool failed)
{
	return failed ? strerror(errno) : NULL;
}

static bool can_write(char *probe)
{
	return try_access(probe, NEW) != FAULT;
}

static bool can_read(char *probe)
{
	return try_access(probe, 0) != FAULT;
}

static bool is_not_zero(char *probe)
{
	return try_access(probe, 0) != 0;
}

static bool is_not_new(char *probe)
{
	return try_access(probe, 0) != NEW;
}

/* A read that does not bring the page back went through the old entry. */
static bool reads_without_fault(char *probe)
{
	return try_access(probe, 0) != OLD || !is_present(probe);
}

/* Whether the write went to the child's page is for the child to say. */
static bool cannot_write(char *probe)
{
	return !can_write(probe);
}

static const char *make_mprotect(void)
{
	return error_if(mprotect(trial->start, trial->size, PROT_READ));
}

static const char *make_munmap(void)
{
	return error_if(munmap(trial->start, trial->size));
}

static const char *make_dontneed(void)
{
	return error_if(madvise(trial->start, trial->size, MADV_DONTNEED));
}

/* With 2 MiB of small pages, this moves their table. */
static const char *make_mremap(void)
{
	return error_if(mremap(trial->start, trial->size, trial->size,
			       MREMAP_MAYMOVE | MREMAP_FIXED,
			       trial->start + 2 * HUGE_PAGE) == MAP_FAILED);
}

static const char *make_fork(void)
{
	pid_t child = undo_fork();

	if (!child) {
		sem_wait(&trial->child_may_look);
		for (int i = 0; i < trial->nr_probes; i++)
			trial->stale |= READ_ONCE(*trial->probes[i]) == NEW;
		_exit(READ_ONCE(*trial->start) != OLD);
	}
	trial->child = child;
	return NULL;
}

/* About once in 300 forks of NAPOT pages, 6.12's child finds zeros, with or without rvtlb. */
static const char *ask_child(void)
{
	sem_post(&trial->child_may_look);
	if (wait_for(trial->child) && !trial->stale)
		return "the child did not inherit the pages";
	return NULL;
}

static const char *make_pageout(void)
{
	for (int tries = 0; tries < 10; tries++) {
		bool present = false;

		if (madvise(trial->start, trial->size, MADV_PAGEOUT))
			return strerror(errno);
		for (int i = 0; i < trial->nr_probes; i++)
			present |= is_present(trial->probes[i]);
		if (!present)
			return NULL;
	}
	return "the pages stayed in memory; is there swap?";
}

static int node_of(char *probe)
{
	int node = -1;

	syscall(SYS_move_pages, 0, 1, &probe, NULL, &node, 0);
	return node;
}

static const char *make_migration(void)
{
	int target = !node_of(trial->start);
	unsigned long nodes = 1UL << target;

	if (syscall(SYS_mbind, trial->start, trial->size, MPOL_BIND, &nodes, 64, MPOL_MF_MOVE))
		return "it needs a second NUMA node";
	for (int i = 0; i < trial->nr_probes; i++) {
		if (node_of(trial->probes[i]) != target)
			return "the pages did not move";
		WRITE_ONCE(*trial->probes[i], NEW);
	}
	return NULL;
}

const struct change changes[] = {
	{ "mprotect", make_mprotect, can_write, NULL, false },
	{ "munmap", make_munmap, can_read, NULL, false },
	{ "dontneed", make_dontneed, is_not_zero, NULL, false },
	{ "mremap", make_mremap, can_read, NULL, false },
	{ "fork", make_fork, cannot_write, ask_child, false },
	{ "pageout", make_pageout, reads_without_fault, NULL, true },
	{ "migration", make_migration, is_not_new, NULL, false },
	{ }
};

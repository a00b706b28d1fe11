// SPDX-License-Identifier: GPL-2.0-only
/* The ways to change a mapping, and for each what a stale translation would let a witness do. */

#include <errno.h>
#include <fcntl.h>
#include <linux/mempolicy.h>
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/util.h"
#include "stale/changes.h"
#include "sys/code.h"
#include "sys/undo.h"

#define CODE_OFFSET	64	/* from a probe, whose own byte is data */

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

static void fill_tables(char *start, size_t size, ptrdiff_t shift, char value)
{
	xmap(start + shift, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED);
	madvise(start + shift, size, MADV_NOHUGEPAGE);
	for (int i = 0; i < trial->nr_probes; i++)
		WRITE_ONCE(trial->probes[i][shift], value);
}

/*
 * Free the range's tables, and have the kernel use that memory for the tables of other
 * addresses. A witness that still went through them would find the decoy's bytes.
 */
static const char *make_tables(void)
{
	char *start = trial->start - (uintptr_t)trial->start % HUGE_PAGE;
	size_t size = roundup((size_t)(trial->start + trial->size - start), HUGE_PAGE);

	if (munmap(start, size))
		return strerror(errno);
	/* They may wait for a grace period of RCU. */
	usleep(20000);
	fill_tables(start, size, 2 * HUGE_PAGE, DECOY);
	fill_tables(start, size, 0, NEW);
	return NULL;
}

static void write_code(unsigned char value)
{
	for (int i = 0; i < trial->nr_probes; i++)
		code_write(trial->probes[i] + CODE_OFFSET, value);
	code_publish(trial->start, trial->size);
}

static const char *prepare_code(void)
{
	if (mprotect(trial->start, trial->size, PROT_READ | PROT_WRITE | PROT_EXEC))
		return "this system allows no writable code";
	write_code(OLD);
	return NULL;
}

static void run_code(char *probe)
{
	trial->stale |= code_run(probe + CODE_OFFSET) != OLD;
}

static const char *make_code(void)
{
	write_code(NEW);
	return NULL;
}

static bool runs_old_code(char *probe)
{
	return code_run(probe + CODE_OFFSET) != NEW;
}

const struct change changes[] = {
	{ .name = "mprotect", .make = make_mprotect, .is_stale = can_write },
	{ .name = "munmap", .make = make_munmap, .is_stale = can_read },
	{ .name = "dontneed", .make = make_dontneed, .is_stale = is_not_zero },
	{ .name = "mremap", .make = make_mremap, .is_stale = can_read },
	{ .name = "fork", .make = make_fork, .is_stale = cannot_write, .conclude = ask_child },
	{ .name = "pageout", .make = make_pageout, .is_stale = reads_without_fault,
	  .never_hugetlb = true },
	{ .name = "migration", .make = make_migration, .is_stale = is_not_new },
	{ .name = "tables", .make = make_tables, .is_stale = is_not_new, .only_small = true,
	  .takes_tables = true },
	{ .name = "code", .make = make_code, .is_stale = runs_old_code, .prepare = prepare_code,
	  .use = run_code, .only_small = true },
	{ }
};

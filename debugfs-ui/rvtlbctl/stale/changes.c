// SPDX-License-Identifier: GPL-2.0-only
/* The ways to change a mapping, and for each what a stale translation would let a witness do. */

#include <errno.h>
#include <fcntl.h>
#include <linux/mempolicy.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/util.h"
#include "stale/changes.h"
#include "sys/code.h"
#include "sys/undo.h"
#include "workloads/migration.h"

#define CODE_OFFSET	64	/* from a probe, whose own byte is data */

struct trial *trial;
static int pagemap;

static _Thread_local struct landing {
	sigjmp_buf here;
} *on_fault;

/* A signal that somebody sent says nothing about translations. */
static void fault_handler(int number, siginfo_t *info, void *context)
{
	bool is_fault = info->si_code > 0;

	(void)context;
	if (is_fault && number == SIGSEGV && on_fault)
		siglongjmp(on_fault->here, 1);
	if (is_fault)
		trial->crash = number;
	signal(number, SIG_DFL);
	raise(number);
}

void catch_faults(void)
{
	struct sigaction action = {
		.sa_sigaction = fault_handler, .sa_flags = SA_SIGINFO | SA_NODEFER,
	};

	sigaction(SIGSEGV, &action, NULL);
	sigaction(SIGILL, &action, NULL);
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

bool is_present(const char *probe)
{
	off_t page = (off_t)((uintptr_t)probe / SMALL_PAGE);
	uint64_t entry;

	if (!pagemap)
		pagemap = open("/proc/self/pagemap", O_RDONLY);
	if (pread(pagemap, &entry, sizeof(entry), page * (off_t)sizeof(entry)) < 0)
		die("/proc/self/pagemap: %s", strerror(errno));
	return entry >> 63;
}

void give_way(void)
{
	setpriority(PRIO_PROCESS, gettid(), 19);
	pthread_setschedparam(pthread_self(), SCHED_IDLE, &(struct sched_param) { });
}

void spin(void)
{
	while (!__atomic_load_n(&trial->spin_over, __ATOMIC_ACQUIRE))
		if (!trial->hart)
			sched_yield();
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

/*
 * Now and then Linux 6.12 takes a table of NAPOT pages for a shared one, and fork does not
 * copy it. The child then has no translation, stale or not, and rightly finds zeros.
 */
static bool was_not_copied(void)
{
	pagemap = 0;
	for (int i = 0; trial->napot && i < trial->nr_probes; i++)
		if (!is_present(trial->probes[i]))
			return true;
	return false;
}

static const char *make_fork(void)
{
	pid_t child = undo_fork();

	if (!child) {
		sem_wait(&trial->child_may_look);
		trial->not_copied = was_not_copied();
		for (int i = 0; !trial->not_copied && i < trial->nr_probes; i++)
			trial->stale |= READ_ONCE(*trial->probes[i]) != OLD;
		_exit(EXIT_SUCCESS);
	}
	trial->child = child;
	return NULL;
}

static const char *ask_child(void)
{
	int status;

	sem_post(&trial->child_may_look);
	status = wait_for(trial->child);
	/* The other thread may have taken the SIGCHLD, and be on its way to say so. */
	if (WIFSIGNALED(status))
		trial->lost_to = WTERMSIG(status);
	return trial->not_copied ? "the kernel's fork did not copy the pages; run it again" : NULL;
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
	return NO_SWAP;
}

static int node_of(char *probe)
{
	int node = -1;

	syscall(SYS_move_pages, 0, 1, &probe, NULL, &node, 0);
	return node;
}

static const char *move_to_other_node(void)
{
	int target = !node_of(trial->start);
	unsigned long nodes = 1UL << target;

	if (syscall(SYS_mbind, trial->start, trial->size, MPOL_BIND, &nodes, 64, MPOL_MF_MOVE))
		return "its pages may not move to the other NUMA node: run it outside that cpuset";
	for (int i = 0; i < trial->nr_probes; i++)
		if (node_of(trial->probes[i]) != target)
			return "the pages did not move: free some memory on each node";
	return NULL;
}

static const char *move_by_compaction(void)
{
	uint64_t frames[MAX_PROBES] = { }, frame;

	for (int i = 0; i < trial->nr_probes; i++)
		read_frames(trial->probes[i], 1, &frames[i]);
	compact_memory();
	for (int i = 0; i < trial->nr_probes; i++) {
		read_frames(trial->probes[i], 1, &frame);
		if (frame != frames[i])
			return NULL;
	}
	return "compaction did not move the pages: free some memory";
}

/* Compaction takes all of the machine's memory in hand, so a second node is preferred. */
static bool has_second_node(void)
{
	return !access("/sys/devices/system/node/node1", F_OK);
}

static const char *prepare_migration(void)
{
	if (has_second_node())
		return NULL;
	if (trial->is_huge)
		return "huge pages migrate only to another NUMA node, and this machine has one";
	if (compaction_unsupported())
		return "it needs a second NUMA node, or CONFIG_COMPACTION";
	place_for_compaction(trial->start, trial->size, OLD);
	return NULL;
}

bool change_compacts(const struct change *change)
{
	return change->prepare == prepare_migration && !has_second_node() &&
	       !compaction_unsupported();
}

static const char *make_migration(void)
{
	const char *reason = has_second_node() ? move_to_other_node() : move_by_compaction();

	for (int i = 0; !reason && i < trial->nr_probes; i++)
		WRITE_ONCE(*trial->probes[i], NEW);
	return reason;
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
		return "writable code is forbidden: run outside that sandbox or security policy";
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
	{ .name = "migration", .make = make_migration, .is_stale = is_not_new,
	  .prepare = prepare_migration },
	{ .name = "tables", .make = make_tables, .is_stale = is_not_new, .only_small = true,
	  .takes_tables = true },
	{ .name = "code", .make = make_code, .is_stale = runs_old_code, .prepare = prepare_code,
	  .use = run_code, .only_small = true },
	{ }
};

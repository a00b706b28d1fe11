// SPDX-License-Identifier: GPL-2.0-only
/* What moves, copies, drops or protects pages. One that changes no data takes no lock. */

#include <errno.h>
#include <fcntl.h>
#include <linux/mempolicy.h>
#include <linux/mman.h>
#include <linux/userfaultfd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "data.h"

static bool advise(const struct range *range, int advice)
{
	return !madvise(address_of(range), range->count * PAGE, advice);
}

static void must(bool worked, const char *call, const struct range *range)
{
	if (!worked)
		die("%s in %s: %s", call, range->area->row.name, strerror(errno));
}

static int protection_of(const struct range *range)
{
	return PROT_READ | (range->area->row.traits & WRITABLE ? PROT_WRITE : 0);
}

/* Each area has as much room behind it, for whoever holds all its locks. */
static char *room_behind(const struct area *area)
{
	return area->start + 2 * MAX_PAGES * PAGE;
}

static bool page_out(const struct range *range)
{
	return advise(range, MADV_PAGEOUT);
}

static bool cool(const struct range *range)
{
	return advise(range, MADV_COLD);
}

bool discard(const struct range *range)
{
	must(advise(range, MADV_DONTNEED), "MADV_DONTNEED", range);
	for_each_page(page, range) {
		if (page.area->row.traits & PRIVATE)
			*copy_of(&page, this_process) = (struct copy) { };
	}
	return true;
}

static bool free_lazily(const struct range *range)
{
	must(advise(range, MADV_FREE), "MADV_FREE", range);
	for_each_page(page, range)
		copy_of(&page, this_process)->freed = true;
	return true;
}

/* Not every file system can. Private copies stay. */
static bool punch(const struct range *range)
{
	int file = open_file(range->area, O_WRONLY);
	bool punched = !fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
				  range->first * PAGE, range->count * PAGE);

	must(punched || errno == EOPNOTSUPP, "fallocate", range);
	close(file);
	if (punched)
		for_each_page(page, range)
			page.area->records[page.first].value = 0;
	return punched;
}

/* Private copies go too, in every process. */
static bool cut_and_extend(const struct range *range)
{
	struct area *area = range->area;
	int file = open_file(area, O_WRONLY);

	must(!ftruncate(file, range->first * PAGE) && !ftruncate(file, area->pages * PAGE),
	     "ftruncate", range);
	close(file);
	for (long page = range->first; page < area->pages; page++) {
		area->records[page].value = 0;
		memset(area->records[page].copies, 0, sizeof(area->records[page].copies));
	}
	return true;
}

static bool write_back(const struct range *range)
{
	int file = open_file(range->area, O_RDONLY);

	must(!fdatasync(file), "fdatasync", range);
	posix_fadvise(file, range->first * PAGE, range->count * PAGE, POSIX_FADV_DONTNEED);
	close(file);
	return true;
}

/* This fails if earlier moves have left the area in several pieces. */
static bool remap(const struct range *range)
{
	struct area *area = range->area;
	struct range all = whole(area);
	size_t size = area->pages * PAGE;
	int flags = MREMAP_MAYMOVE | MREMAP_FIXED;
	uint64_t *there = mremap(area->start, size, size, flags, room_behind(area));

	if (there == MAP_FAILED)
		return false;
	for_each_page(page, range)
		check_mapped(&page, this_process, READ_ONCE(there[page.first * PAGE / 8]),
			     "mremap");
	must(mremap(there, size, size, flags, area->start) != MAP_FAILED, "mremap", &all);
	return true;
}

static bool protect(const struct range *range)
{
	size_t size = range->count * PAGE;

	must(!mprotect(address_of(range), size, below(2) ? PROT_READ : PROT_NONE) &&
	     !mprotect(address_of(range), size, protection_of(range)), "mprotect", range);
	return true;
}

/* The child must keep what it was given, while the parent's threads go on writing. */
static bool fork_and_check(const struct range *range)
{
	struct record given[MAX_PAGES];
	pid_t child;

	lock(range);
	memcpy(given, range->area->records, range->area->pages * sizeof(*given));
	child = fork();
	must(child >= 0, "fork", range);
	if (!child) {
		range->area->records = given;
		usleep(below(2000));
		for_each_page(page, range)
			check_mapped(&page, this_process, READ_ONCE(*address_of(&page)), "fork");
		_exit(EXIT_SUCCESS);
	}
	unlock(range);
	await_success(child, "the child of a fork");
	return true;
}

static bool migrate(const struct range *range)
{
	int nodes[MAX_PAGES], results[MAX_PAGES], node = (int)below(2);
	void *pages[MAX_PAGES];
	bool any = false;

	for (long i = 0; i < range->count; i++) {
		pages[i] = (char *)address_of(range) + i * PAGE;
		nodes[i] = node;
		results[i] = -1;
	}
	syscall(SYS_move_pages, 0, range->count, pages, nodes, results, MPOL_MF_MOVE_ALL);
	for (long i = 0; i < range->count; i++)
		any |= results[i] == node;
	return any;
}

static bool collapse(const struct range *range)
{
	struct range all = whole(range->area);

	return advise(&all, MADV_COLLAPSE);
}

static bool unmerge(const struct range *range)
{
	struct range all = whole(range->area);

	return advise(&all, MADV_UNMERGEABLE) && advise(&all, MADV_MERGEABLE);
}

/* Until it is closed, an access to a missing page would fail. The caller has all the locks. */
static int watch_area(const struct range *range)
{
	struct uffdio_api api = { .api = UFFD_API, .features = UFFD_FEATURE_SIGBUS };
	int watcher = (int)syscall(SYS_userfaultfd, 0);
	struct uffdio_register area = {
		.range = { (uintptr_t)range->area->start, range->area->pages * PAGE },
		.mode = UFFDIO_REGISTER_MODE_MISSING,
	};

	must(!ioctl(watcher, UFFDIO_API, &api) && !ioctl(watcher, UFFDIO_REGISTER, &area),
	     "userfaultfd", range);
	return watcher;
}

static bool copy_in(int watcher, uintptr_t to, uintptr_t from)
{
	return !ioctl(watcher, UFFDIO_COPY, &(struct uffdio_copy) { to, from, PAGE, 0, 0 });
}

static bool move_in(int watcher, uintptr_t to, uintptr_t from)
{
	return !ioctl(watcher, UFFDIO_MOVE, &(struct uffdio_move) { to, from, PAGE, 0, 0 });
}

/* Put new pages where there are none. */
static bool fill(const struct range *range, bool (*put)(int watcher, uintptr_t to, uintptr_t from))
{
	struct uffdio_range area = { (uintptr_t)range->area->start, range->area->pages * PAGE };
	uint64_t *source = xmap(room_behind(range->area), PAGE, PROT_READ | PROT_WRITE,
				MAP_PRIVATE | MAP_FIXED);
	int watcher = watch_area(range);
	bool any = false;

	if (below(2))
		discard(range);
	for_each_page(page, range) {
		uint64_t value = random_bits();

		WRITE_ONCE(*source, value);
		if (!put(watcher, (uintptr_t)address_of(&page), (uintptr_t)source))
			continue;
		record_write(&page, this_process, value);
		any = true;
	}
	/* To close it is not enough, since the child of a fork may have it open too. */
	must(!ioctl(watcher, UFFDIO_UNREGISTER, &area), "userfaultfd", range);
	close(watcher);
	return any;
}

static bool fill_by_copy(const struct range *range)
{
	return fill(range, copy_in);
}

static bool fill_by_move(const struct range *range)
{
	return fill(range, move_in);
}

struct move moves[] = {
	{ { "pageout", .unless = HUGETLB }, page_out, .weight = 32 },
	{ { "cgroup", "MEMCG", .unless = HUGETLB }, press_cgroup, .weight = 2 },
	{ { .name = "kswapd" }, wake_kswapd, .weight = 1 },
	{ { "cold", .unless = HUGETLB }, cool, .weight = 1 },
	{ { "dontneed", .unless = HUGETLB }, discard, LOCKS_RANGE, .weight = 2 },
	{ { "free", .traits = ANONYMOUS, .unless = THP }, free_lazily, LOCKS_RANGE, .weight = 4 },
	{ { "punch", "TMPFS", .traits = IN_FILE }, punch, LOCKS_RANGE, .weight = 1 },
	{ { "truncate", "TMPFS", .traits = IN_FILE }, cut_and_extend, LOCKS_AREA, .weight = 1 },
	{ { "writeback", "disk", .traits = ON_DISK }, write_back, .weight = 2 },
	{ { "mremap", .unless = HUGETLB }, remap, LOCKS_AREA, .weight = 1 },
	{ { "mprotect", .unless = HUGETLB }, protect, LOCKS_RANGE, .weight = 1 },
	{ { "fork", .traits = ANONYMOUS }, fork_and_check, .weight = 1 },
	{ { "migrate", .needs = "second-node" }, migrate, .weight = 2 },
	{ { "compact", .needs = "COMPACTION" }, compact, .weight = 1 },
	{ { "collapse", "TRANSPARENT_HUGEPAGE", .traits = THP }, collapse, .weight = 4 },
	{ { "merge", "KSM", .traits = MERGEABLE }, merge, .weight = 2 },
	{ { "unmerge", "KSM", .traits = MERGEABLE }, unmerge, .weight = 1 },
	{ { "uffd-copy", "USERFAULTFD", WRITABLE, .unless = ON_DISK | HUGETLB }, fill_by_copy,
	  LOCKS_AREA, .weight = 1 },
	{ { "uffd-move", "UFFDIO_MOVE", ANONYMOUS, .unless = THP }, fill_by_move, LOCKS_AREA,
	  .weight = 4, .comes_late = true },
};

// SPDX-License-Identifier: GPL-2.0-only
/* The ways to read and write the data. */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "data.h"

#define WORD	((ssize_t)sizeof(uint64_t))

static uint64_t load(const struct range *page, int process)
{
	(void)process;
	return READ_ONCE(*address_of(page));
}

static void store(const struct range *page, int process, uint64_t value)
{
	(void)process;
	WRITE_ONCE(*address_of(page), value);
}

static void expect_size(ssize_t got, ssize_t wanted, const struct range *page)
{
	if (got != wanted)
		die("a transfer at page %ld of %s gave %zd: %s", page->first, page->area->row.name,
		    got, strerror(errno));
}

/* Returns the word. With O_DIRECT the whole page goes, through memory that fork does not copy. */
static uint64_t transfer(const struct range *page, int flags, uint64_t value)
{
	static __thread uint64_t *buffer;
	ssize_t size = flags & O_DIRECT ? PAGE : WORD;
	int file = open_file(page->area, flags);

	buffer = buffer ?: shared_memory(PAGE);
	*buffer = value;
	expect_size(flags & O_WRONLY ? pwrite(file, buffer, size, page->first * PAGE) :
				       pread(file, buffer, size, page->first * PAGE), size, page);
	close(file);
	return *buffer;
}

static uint64_t read_buffered(const struct range *page, int process)
{
	(void)process;
	return transfer(page, O_RDONLY, -1);
}

static void write_buffered(const struct range *page, int process, uint64_t value)
{
	(void)process;
	transfer(page, O_WRONLY, value);
}

static uint64_t read_direct(const struct range *page, int process)
{
	(void)process;
	return transfer(page, O_RDONLY | O_DIRECT, -1);
}

static void write_direct(const struct range *page, int process, uint64_t value)
{
	(void)process;
	transfer(page, O_WRONLY | O_DIRECT, value);
}

static int memory_of(int process)
{
	static __thread int files[NR_PROCESSES];
	char path[32];

	if (!files[process]) {
		snprintf(path, sizeof(path), "/proc/%d/mem", pids[process]);
		files[process] = open(path, O_RDWR);
	}
	return files[process];
}

static uint64_t read_proc(const struct range *page, int process)
{
	uint64_t value = -1;

	expect_size(pread(memory_of(process), &value, WORD, (off_t)address_of(page)), WORD, page);
	return value;
}

static void write_proc(const struct range *page, int process, uint64_t value)
{
	expect_size(pwrite(memory_of(process), &value, WORD, (off_t)address_of(page)), WORD, page);
}

static uint64_t read_remote(const struct range *page, int process)
{
	uint64_t value = -1;
	struct iovec here = { &value, WORD }, there = { address_of(page), WORD };

	expect_size(process_vm_readv(pids[process], &here, 1, &there, 1, 0), WORD, page);
	return value;
}

static void write_remote(const struct range *page, int process, uint64_t value)
{
	struct iovec here = { &value, WORD }, there = { address_of(page), WORD };

	expect_size(process_vm_writev(pids[process], &here, 1, &there, 1, 0), WORD, page);
}

/*
 * Linux does not keep direct I/O coherent with other use of the file at the same time. Nor do
 * its disk file systems expect a write to a shared page that the kernel has pinned.
 */
struct way ways[] = {
	{ { .name = "load" }, .read = load },
	{ { "store", .traits = WRITABLE }, .write = store },
	{ { "pread", .traits = IN_FILE }, .read = read_buffered, .by_file = true },
	{ { "pwrite", .traits = IN_FILE }, .write = write_buffered, .by_file = true },
	{ { "direct-read", "disk", .traits = ON_DISK }, .read = read_direct, .by_file = true,
	  .locks_area = true },
	{ { "direct-write", "disk", .traits = ON_DISK }, .write = write_direct, .by_file = true,
	  .locks_area = true },
	{ { .name = "proc-read" }, .read = read_proc, .by_any_process = true },
	{ { "proc-write", .traits = WRITABLE | PRIVATE }, .write = write_proc,
	  .by_any_process = true },
	{ { "vm-read", .needs = "CROSS_MEMORY_ATTACH" }, .read = read_remote,
	  .by_any_process = true },
	{ { "vm-write", "CROSS_MEMORY_ATTACH", WRITABLE, .unless = ON_DISK }, .write = write_remote,
	  .by_any_process = true },
};

void use_page(const struct way *way, const struct range *page, int process, uint64_t value)
{
	struct range locked = way->locks_area ? whole(page->area) : *page;

	if (!way->by_any_process)
		process = this_process;
	lock(&locked);
	if (way->write)
		way->write(page, process, value);
	if (way->write && way->by_file)
		page->area->records[page->first].value = value;
	else if (way->write)
		record_write(page, process, value);
	else if (way->by_file)
		check_filed(page, way->read(page, process), way->row.name);
	else
		check_mapped(page, process, way->read(page, process), way->row.name);
	unlock(&locked);
	count_use(&way->row);
	count_use(&page->area->row);
}

/* Anonymous memory that is only read would have no pages of its own. */
void touch_range(const struct range *range)
{
	for_each_page(page, range) {
		bool is_blank = page.area->row.traits & ANONYMOUS &&
				!READ_ONCE(copy_of(&page, this_process)->exists);

		use_page(&ways[is_blank && !below(4) ? STORE : LOAD], &page, this_process,
			 random_bits());
	}
}

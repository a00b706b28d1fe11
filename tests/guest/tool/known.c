// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: known ACTION COUNT BUSY [wait]
 *
 * Flushes whose cause and number are known. With a sibling on each other hart, of which
 * BUSY spin, do ACTION that often to one page. With "wait" the process stops itself before
 * and after that, so that nothing else of it is seen.
 */

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/code.h"
#include "sys/cpus.h"
#include "sys/siblings.h"
#include "sys/thp.h"
#include "sys/undo.h"

#define PAGE		4096UL
#define TABLE		(512 * PAGE)
#define MAX_COUNT	10000
#define PAGES		((char *)(64UL << 30))

/* Of each four, the second is acted on and the fourth is a hole. So no table is freed. */
static char *nth_page(long n)
{
	return PAGES + (4 * n + 1) * PAGE;
}

static void drop(char *page)
{
	*page = 1;
	madvise(page, PAGE, MADV_DONTNEED);
}

static void free_lazily(char *page)
{
	madvise(page, PAGE, MADV_FREE);
}

static void protect(char *page)
{
	mprotect(page, PAGE, PROT_READ);
}

static void unmap(char *page)
{
	munmap(page, PAGE);
}

static void move(char *page)
{
	mremap(page, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, page + 2 * PAGE);
}

/* The C library's would have the kernel write the child's id, to a page that it must copy. */
static void spawn(char *page)
{
	pid_t child = (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);

	if (!child)
		_exit(*page);
	wait_for(child);
}

static void write_to(char *page)
{
	WRITE_ONCE(*page, 2);
}

/* Or an older kernel would flush once more, for the accessed bit. */
static void make_old(long count)
{
	for (long i = 0; i < count; i++)
		madvise(nth_page(i), PAGE, MADV_COLD);
}

static void page_out(char *page)
{
	madvise(page, PAGE, MADV_PAGEOUT);
}

static void publish(char *page)
{
	code_publish(page, PAGE);
}

static void migrate(char *page)
{
	int node = -1;

	syscall(SYS_move_pages, 0, 1, &page, NULL, &node, 0);
	syscall(SYS_move_pages, 0, 1, &page, &(int) { !node }, &node, 0);
}

/* A new page of a file, which is mapped as code for the first time. */
static void map_code(char *page)
{
	static int file;
	static off_t offset;

	file = file ?: memfd_create("code", 0);
	if (pwrite(file, "", 1, offset) != 1 ||
	    mmap(page + 2 * PAGE, PAGE, PROT_READ | PROT_EXEC,
		 MAP_SHARED | MAP_FIXED | MAP_POPULATE, file, offset) == MAP_FAILED)
		die("cannot map code");
	offset += PAGE;
}

/* Too large for either malloc to keep. */
static void allocate(char *page)
{
	char *memory = xgrow(NULL, 40 << 20, 1);

	WRITE_ONCE(*memory, *page);
	free(memory);
}

/* The names are long, and differ only at their ends. */
static void map_new_file(char *page)
{
	static int count;
	char name[NAME_MAX];
	int file;

	snprintf(name, sizeof(name), "/tmp/%0200d-\u00e9-%d", 0, count++);
	file = open(name, O_RDWR | O_CREAT | O_TRUNC, 0600);
	if (unlink(name) || write(file, "", 1) != 1 ||
	    mmap(page, PAGE, PROT_READ, MAP_SHARED | MAP_FIXED | MAP_POPULATE, file, 0) != page)
		die("cannot map a file");
	close(file);
	munmap(page, PAGE);
}

/* The first call makes a huge page of the table that they are in, and the others find it made. */
static void collapse(char *page)
{
	(void)page;
	madvise(PAGES, TABLE, COLLAPSE);
}

static void fill_table(long count)
{
	(void)count;
	xmap(PAGES, TABLE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED);
	memset(PAGES, 1, TABLE);
}

/* The pages are copies of a file's from now on, and have only been read. */
static void map_file(long count)
{
	int file = memfd_create("archive", 0);
	size_t size = 4 * (count + 1) * PAGE;

	if (ftruncate(file, (off_t)size) ||
	    mmap(PAGES, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, file, 0) != PAGES)
		die("cannot map a file");
	for (size_t at = 0; at < size; at += PAGE)
		(void)READ_ONCE(PAGES[at]);
}

static void make_holes(long count)
{
	for (long i = 0; i < count; i++)
		munmap(nth_page(i), PAGE);
}

static void read_zeros(long count)
{
	for (long i = 0; i < count; i++) {
		madvise(nth_page(i), PAGE, MADV_DONTNEED);
		(void)READ_ONCE(*nth_page(i));
	}
}

/* The child is gone, so the pages are read-only but need no copy. */
static void fork_and_forget(long count)
{
	(void)count;
	spawn(PAGES);
}

static void fork_and_keep(long count)
{
	(void)count;
	if (!undo_fork())
		pause();
}

static const struct action {
	const char *name;
	void (*act)(char *page);
	void (*prepare)(long count);
} actions[] = {
	{ "madvise", drop, NULL }, { "mprotect", protect, NULL }, { "munmap", unmap, NULL },
	{ "mremap", move, NULL }, { "fork", spawn, NULL }, { "pageout", page_out, make_old },
	{ "cow", write_to, fork_and_keep }, { "file-cow", write_to, map_file },
	{ "reuse", write_to, fork_and_forget }, { "migrate", migrate, NULL },
	{ "code", publish, NULL }, { "new-code", map_code, NULL },
	{ "free", free_lazily, NULL }, { "collapse", collapse, fill_table },
	{ "zero-cow", write_to, read_zeros }, { "files", map_new_file, make_holes },
	{ "malloc", allocate, NULL },
};

int main(int argc, char **argv)
{
	const struct action *action = actions;
	pid_t self = getpid();
	long count;

	if (argc < 4)
		die_usage("usage: known ACTION COUNT BUSY [wait]");
	while (strcmp(action->name, argv[1]) != 0)
		if (++action == actions + ARRAY_SIZE(actions))
			die_usage("no such action: %s", argv[1]);
	count = parse_number("COUNT", argv[2], 0, MAX_COUNT);

	cpus_pin(0);
	for (long i = 0; i <= count; i++)
		memset(xmap(nth_page(i) - PAGE, 3 * PAGE, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_FIXED_NOREPLACE), 1, 3 * PAGE);
	if (action->prepare)
		action->prepare(count);
	siblings_start(cpus_count() - 1, parse_number("BUSY", argv[3], 0, cpus_count() - 1), NULL);

	if (argc > 4)
		kill(self, SIGSTOP);
	/* For the siblings to fall asleep. */
	usleep(50000);
	for (long i = 0; i < count; i++)
		action->act(nth_page(i));
	if (argc > 4)
		kill(self, SIGSTOP);
	return 0;
}

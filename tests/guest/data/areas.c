// SPDX-License-Identifier: GPL-2.0-only
/* The kinds of memory. All of it starts as zeros. */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "data.h"

/* Far from all else, so that an area's place stays free while mremap has it elsewhere. */
#define FIRST_AREA	((char *)0x1000000000)
#define AREA_DISTANCE	(4 * MAX_PAGES * PAGE)

#define AREA(name, needs, traits)	{ .row = { name, needs, traits, 0, NULL } }

/* A file whose first area is not writable is open for writing only during each write. */
struct area areas[] = {
	AREA("anonymous", NULL, ANONYMOUS | PRIVATE | WRITABLE),
	AREA("mergeable", "KSM", ANONYMOUS | PRIVATE | WRITABLE | MERGEABLE),
	AREA("thp", "TRANSPARENT_HUGEPAGE", ANONYMOUS | PRIVATE | WRITABLE | THP),
	AREA("shared-anonymous", NULL, WRITABLE),
	AREA("hugetlb", "HUGETLBFS", WRITABLE | HUGETLB),
	AREA("tmpfs-shared", "TMPFS", IN_FILE | WRITABLE),
	AREA("tmpfs-private", "TMPFS", IN_FILE | WRITABLE | PRIVATE | SAME_FILE),
	AREA("tmpfs-read-only", "TMPFS", IN_FILE),
	AREA("disk-shared", "disk", IN_FILE | ON_DISK | WRITABLE),
	AREA("disk-private", "disk", IN_FILE | ON_DISK | WRITABLE | PRIVATE | SAME_FILE),
	AREA("closed-read-only", "disk", IN_FILE | ON_DISK),
	AREA("closed-private", "disk", IN_FILE | ON_DISK | WRITABLE | PRIVATE | SAME_FILE),
};

void *shared_memory(size_t size)
{
	return xmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_LOCKED);
}

int open_file(const struct area *area, int flags)
{
	int file = open(area->path, flags);

	if (file < 0)
		die("cannot open the file of %s: %s", area->row.name, strerror(errno));
	return file;
}

static int create_file(struct area *area, const char *disk)
{
	int created = area->row.traits & ON_DISK ? open(disk, O_TMPFILE | O_RDWR, 0600) :
						   memfd_create("data", 0);
	int file;

	if (created < 0 || ftruncate(created, area->pages * PAGE))
		die("cannot make a file for %s: %s", area->row.name, strerror(errno));
	snprintf(area->path, sizeof(area->path), "/proc/self/fd/%d", created);
	file = open_file(area, area->row.traits & WRITABLE ? O_RDWR : O_RDONLY);
	close(created);
	snprintf(area->path, sizeof(area->path), "/proc/self/fd/%d", file);
	return file;
}

static struct record *create_records(long count)
{
	struct record *records = shared_memory(count * sizeof(*records));
	pthread_mutexattr_t shared;

	pthread_mutexattr_init(&shared);
	pthread_mutexattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
	while (count--)
		pthread_mutex_init(&records[count].lock, &shared);
	return records;
}

static void map_area(const struct area *area, int file)
{
	int traits = area->row.traits;
	int flags = MAP_FIXED | (traits & PRIVATE ? MAP_PRIVATE : MAP_SHARED) |
		    (traits & IN_FILE ? 0 : MAP_ANONYMOUS) | (traits & HUGETLB ? MAP_HUGETLB : 0);

	if (mmap(area->start, area->pages * PAGE, PROT_READ | (traits & WRITABLE ? PROT_WRITE : 0),
		 flags, traits & IN_FILE ? file : -1, 0) == MAP_FAILED)
		die("cannot map %s: %s", area->row.name, strerror(errno));
	if (traits & ANONYMOUS)
		madvise(area->start, area->pages * PAGE,
			traits & THP ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
	if (traits & MERGEABLE)
		madvise(area->start, area->pages * PAGE, MADV_MERGEABLE);
}

void map_areas(const char *disk)
{
	int file = -1;

	for (struct area *area = areas; area < areas + NR_AREAS; area++) {
		if (!area->row.count)
			continue;
		area->start = FIRST_AREA + (area - areas) * AREA_DISTANCE;
		area->pages = area->row.traits & (THP | HUGETLB) ? MAX_PAGES : MAX_PAGES / 4;
		if (area->row.traits & SAME_FILE) {
			area->records = area[-1].records;
			strcpy(area->path, area[-1].path);
		} else {
			area->records = create_records(area->pages);
			if (area->row.traits & IN_FILE)
				file = create_file(area, disk);
		}
		map_area(area, file);
	}
}

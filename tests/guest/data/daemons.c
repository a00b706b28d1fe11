// SPDX-License-Identifier: GPL-2.0-only
/* The moves that have the kernel choose the pages. They change settings of the whole guest. */

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "data.h"

#define CGROUP		"/sys/fs/cgroup/data/"
#define KSM		"/sys/kernel/mm/ksm/"
#define MIN_FREE	"/proc/sys/vm/min_free_kbytes"
#define SCALE		"/proc/sys/vm/watermark_scale_factor"
#define MAX_NAPS	20

static long number_in(const char *path, const char *after)
{
	char *text = read_file(path), *at = text ? strstr(text, after) : NULL;
	long number;

	if (!at)
		die("%s cannot be read, or lacks \"%s\"", path, after);
	number = strtol(at + strlen(after), NULL, 10);
	free(text);
	return number;
}

static void set(const char *path, long number)
{
	char *text = xasprintf("%ld", number);
	int err = write_file(path, text);

	if (err)
		die("%s: %s", path, strerror(err));
	free(text);
}

long major_faults(void)
{
	return number_in("/proc/vmstat", "pgmajfault ");
}

long stolen_by_kswapd(void)
{
	return number_in("/proc/vmstat", "pgsteal_kswapd ");
}

bool press_cgroup(const struct range *range)
{
	char *bytes = xasprintf("%ld", (range->count / 8 + 1) * PAGE);
	int err = write_file(CGROUP "memory.reclaim", bytes);

	free(bytes);
	return !err;
}

bool compact(const struct range *range)
{
	(void)range;
	set("/proc/sys/vm/compact_memory", 1);
	return true;
}

/* Put the low watermark above what is free, and keep the minimum well below. Nothing is killed. */
static bool raise_watermarks(void)
{
	long before = stolen_by_kswapd(), min_free = number_in(MIN_FREE, "");
	long scale = number_in(SCALE, "");
	struct sysinfo system;
	int ends[2];

	sysinfo(&system);
	if (system.freeram < system.totalram / 4)
		return false;
	set(SCALE, 3000);
	set(MIN_FREE, (long)(system.freeram - system.totalram / 5) / 1024);
	for (int naps = 0; naps < MAX_NAPS && stolen_by_kswapd() < before + 32; naps++) {
		/* Only an allocation wakes kswapd. */
		make_pipe(ends);
		if (write(ends[1], "", 1) < 0)
			die("cannot write to a pipe");
		close(ends[0]);
		close(ends[1]);
		usleep(5000);
	}
	set(MIN_FREE, min_free);
	set(SCALE, scale);
	return stolen_by_kswapd() > before;
}

/* One thread at a time, or the second would take the first one's watermarks for the usual. */
bool wake_kswapd(const struct range *range)
{
	static const struct flock all = { .l_type = F_WRLCK }, none = { .l_type = F_UNLCK };
	int turn = open(MIN_FREE, O_WRONLY);
	bool woken = !fcntl(turn, F_OFD_SETLK, &all) && raise_watermarks();

	(void)range;
	fcntl(turn, F_OFD_SETLK, &none);
	close(turn);
	return woken;
}

bool merge(const struct range *range)
{
	long scans = number_in(KSM "full_scans", "");
	uint64_t value = random_bits();

	for_each_page(page, range)
		use_page(&ways[STORE], &page, this_process, value);
	set(KSM "sleep_millisecs", 1);
	set(KSM "run", 1);
	for (int naps = 0; naps < MAX_NAPS && number_in(KSM "full_scans", "") < scans + 3; naps++)
		usleep(5000);
	set(KSM "run", 0);
	return number_in(KSM "pages_sharing", "");
}

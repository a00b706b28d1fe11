// SPDX-License-Identifier: GPL-2.0-only

#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/vfs.h>

#include "stale/files.h"

int create_on_disk(void)
{
	const char *folder = getenv("TMPDIR") ?: "/var/tmp";
	struct statfs about;

	if (statfs(folder, &about) || about.f_type == TMPFS_MAGIC || about.f_type == RAMFS_MAGIC)
		return -1;
	return open(folder, O_TMPFILE | O_RDWR, 0600);
}

int reopen(int file, int flags)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", file);
	return open(path, flags);
}

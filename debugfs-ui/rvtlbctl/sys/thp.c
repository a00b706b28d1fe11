// SPDX-License-Identifier: GPL-2.0-only

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/thp.h"
#include "sys/undo.h"

#define THP	"/sys/kernel/mm/transparent_hugepage/"
#define LARGEST	(2L << 20)

/* Before multi-size THP there was one size, with one switch. */
static char *switch_for(long bytes)
{
	char *path = xasprintf(THP "hugepages-%ldkB/enabled", bytes / 1024);

	if (bytes != LARGEST || !access(path, F_OK))
		return path;
	free(path);
	return xstrdup(THP "enabled");
}

bool thp_exists(long bytes)
{
	char *path = switch_for(bytes);
	bool exists = !access(path, F_OK);

	free(path);
	return exists;
}

/* The file reads as "always [inherit] madvise never". */
static void set_switch(long bytes, const char *word)
{
	char *path = switch_for(bytes), *text = read_file(path);
	char *old = text ? strchr(text, '[') : NULL;
	int err;

	if (old) {
		old++;
		old[strcspn(old, "]")] = '\0';
		if (strcmp(old, word) != 0) {
			if (access(path, W_OK))
				die("%s: %s: run this as root", path, strerror(errno));
			if (!undo_has(path))
				undo_add(path, old);
			err = undo_write(path, word);
			if (err)
				die("%s: %s", path, strerror(err));
		}
	}
	free(text);
	free(path);
}

void thp_choose(long bytes)
{
	for (long larger = LARGEST; larger > bytes; larger /= 2)
		set_switch(larger, "never");
	set_switch(bytes, "madvise");
}

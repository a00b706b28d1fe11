// SPDX-License-Identifier: GPL-2.0-only
/* The boot's id, and then lines of "INODE PATH TEXT[<tab>LEFT]" or "cleanup SCRIPT". */

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/util.h"
#include "sys/journal.h"

#define LOCK_FILE	"/run/rvtlbctl.lock"
#define CLEANUP		"cleanup "

static int lock = -1;

static const char *boot_id(void)
{
	static const char *id;

	id = id ?: read_file("/proc/sys/kernel/random/boot_id") ?: "unknown";
	return id;
}

int put_back(const char *path, ino_t inode, const char *text)
{
	struct stat status;

	if (stat(path, &status) || status.st_ino != inode)
		return 0;
	return write_file(path, text);
}

static void recover_file(char *line)
{
	ino_t inode = strtoull(strsep(&line, " "), NULL, 10);
	const char *path = strsep(&line, " "), *text = strsep(&line, "\t"), *left = line;
	char *before = text ? read_file(path) : NULL, *after;
	int err = 0;

	if (!before)
		return;
	if (left && strcmp(left, before) != 0)
		notice("an earlier run was killed; %s has been changed since, and stays", path);
	else
		err = put_back(path, inode, text);
	after = read_file(path);
	if (err)
		notice("an earlier run was killed, and \"%s\" cannot be put back in %s: %s", text,
		       path, strerror(err));
	else if (after && strcmp(before, after) != 0)
		notice("an earlier run was killed: put \"%s\" back in %s", text, path);
	free(before);
	free(after);
}

/* A script is not run: it was meant for another directory and environment. */
static void recover(void)
{
	char *text = read_file(LOCK_FILE), *rest = text, *line = strsep(&rest, "\n");

	if (line && !strcmp(line, boot_id())) {
		while ((line = strsep(&rest, "\n"))) {
			if (starts_with(line, CLEANUP))
				notice("an earlier run was killed before its --cleanup; run it: %s",
				       line + strlen(CLEANUP));
			else
				recover_file(line);
		}
	}
	free(text);
	journal_clear();
}

/* Returns false if another run has it. A user who may not make the file may not change anything. */
static bool try_to_lock(void)
{
	lock = open(LOCK_FILE, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (lock < 0)
		return true;
	if (flock(lock, LOCK_EX | LOCK_NB))
		return false;
	recover();
	return true;
}

void lock_machine(void)
{
	if (lock >= 0)
		recover();
	else if (!try_to_lock())
		die("another rvtlbctl is running on this machine: wait for it, or stop it");
}

void journal_recover(void)
{
	struct stat status;

	if (stat(LOCK_FILE, &status) || !status.st_size)
		return;
	try_to_lock();
	journal_close();
}

void journal_add_file(char **entries, const char *path, ino_t inode, const char *text,
		      const char *left)
{
	append(entries, "%ju %s %s%s%s\n", (uintmax_t)inode, path, text, left ? "\t" : "",
	       left ?: "");
}

void journal_add_cleanup(char **entries, const char *script)
{
	char *line = one_line(script);

	append(entries, CLEANUP "%s\n", line);
	free(line);
}

/* With its NUL, at which a reader stops: so one write replaces a longer text too. */
void journal_store(const char *entries)
{
	char *text = xasprintf("%s\n%s", boot_id(), entries ?: "");

	if (lock >= 0 && pwrite(lock, text, strlen(text) + 1, 0) < 0)
		notice(LOCK_FILE ": %s; if this run is killed, its changes will stay",
		       strerror(errno));
	free(text);
}

void journal_clear(void)
{
	if (lock >= 0 && ftruncate(lock, 0))
		unlink(LOCK_FILE);
}

void journal_close(void)
{
	if (lock < 0)
		return;
	close(lock);
	lock = -1;
}

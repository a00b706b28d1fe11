// SPDX-License-Identifier: GPL-2.0-only

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/replace.h"
#include "lib/util.h"

static bool has_writable_directory(const char *path)
{
	char *copy = xstrdup(path);
	int err = access(dirname(copy), W_OK) ? errno : 0;

	free(copy);
	errno = err;
	return !err;
}

void check_replaceable(const char *what, const char *path)
{
	struct stat status;
	bool exists = !stat(path, &status);

	if (exists && S_ISDIR(status.st_mode))
		die("%s %s: %s", what, path, strerror(EISDIR));
	if (!*path || (exists ? access(path, W_OK) : !has_writable_directory(path)))
		die("%s %s: %s", what, path, strerror(errno));
}

void check_rewritable(const char *what, const char *path)
{
	struct stat status;

	check_replaceable(what, path);
	if (!stat(path, &status) && !S_ISREG(status.st_mode))
		die("%s %s: it is no regular file; for standard output, give -", what, path);
}

/* So that the new name, too, outlasts a crash. */
static void sync_directory(const char *path)
{
	char *copy = xstrdup(path);
	int fd = open(dirname(copy), O_RDONLY | O_CLOEXEC);

	if (fd >= 0) {
		fsync(fd);
		close(fd);
	}
	free(copy);
}

/* Returns an errno, and closes @fd. */
static int write_all(int fd, const char *text)
{
	int err = 0;

	if (fd < 0)
		return errno;
	if (dprintf(fd, "%s", text) < 0 || (fsync(fd) && errno != EINVAL))
		err = errno;
	close(fd);
	return err;
}

/* @old is NULL if there is no such file yet. */
static int write_and_rename(const char *path, const struct stat *old, const char *text)
{
	char *temporary = xasprintf("%s.%d", path, getpid());
	int fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), err;

	/* Only root can give a file away, and it is no failure to have kept it. */
	if (fd >= 0 && old && !fchown(fd, old->st_uid, old->st_gid))
		fchmod(fd, old->st_mode);
	err = write_all(fd, text) ?: rename(temporary, path) ? errno : 0;
	if (err && fd >= 0)
		unlink(temporary);
	sync_directory(path);
	free(temporary);
	return err;
}

/* A symbolic link stays one, even a dangling one. A device or a pipe is written as it is. */
int replace_file(const char *path, const char *text)
{
	char *real = realpath(path, NULL);
	struct stat old;
	int err;

	if (lstat(path, &old))
		err = write_and_rename(path, NULL, text);
	else if (real && !stat(real, &old) && S_ISREG(old.st_mode) && has_writable_directory(real))
		err = write_and_rename(real, &old, text);
	else
		err = write_all(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), text);
	free(real);
	return err;
}

int overwrite_file(const char *path, const char *text)
{
	return write_all(open(path, O_WRONLY | O_CLOEXEC), text) ?:
	       truncate(path, (off_t)strlen(text)) ? errno : 0;
}

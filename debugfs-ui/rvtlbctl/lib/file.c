// SPDX-License-Identifier: GPL-2.0-only
/* Small files, such as the kernel's. */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/util.h"

char *read_file(const char *path)
{
	FILE *file = fopen(path, "re");
	char *text = NULL;
	size_t size = 0;
	int err = 0;

	if (!file)
		return NULL;
	if (getdelim(&text, &size, '\0', file) < 0) {
		err = ferror(file) ? errno : 0;
		free(text);
		text = err ? NULL : xstrdup("");
	}
	fclose(file);
	errno = err;
	return text ? trim(text) : NULL;
}

char *peek_file(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC), err;
	static size_t size;
	static char *text;
	size_t len = 0;
	ssize_t got;

	if (fd < 0)
		return NULL;
	do {
		/* With room to spare, for when the numbers have grown. */
		if (2 * len >= size) {
			size = 4 * len + BUFSIZ;
			text = xgrow(text, size + 1, 1);
		}
		got = read(fd, text + len, size - len);
		len += got > 0 ? got : 0;
	} while (got > 0);
	text[len] = '\0';
	err = errno;
	close(fd);
	errno = err;
	return got ? NULL : text;
}

bool file_has(const char *path, const char *wanted)
{
	char *text = read_file(path);
	bool found = text && strstr(text, wanted);

	free(text);
	return found;
}

int write_file(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);
	int err;

	if (fd < 0)
		return errno;
	err = write(fd, text, strlen(text)) < 0 ? errno : 0;
	close(fd);
	return err;
}

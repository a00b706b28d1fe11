// SPDX-License-Identifier: GPL-2.0-only
/* Small files, such as the kernel's. */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/util.h"

struct buffer {
	char *text;
	size_t size;
};

static bool read_into(struct buffer *buffer, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC), err;
	size_t len = 0;
	ssize_t got;

	if (fd < 0)
		return false;
	do {
		/* With room to spare, for when the numbers have grown. */
		if (2 * len >= buffer->size) {
			buffer->size = 4 * len + BUFSIZ;
			buffer->text = xgrow(buffer->text, buffer->size + 1, 1);
		}
		got = read(fd, buffer->text + len, buffer->size - len);
		len += got > 0 ? got : 0;
	} while (got > 0);
	buffer->text[len] = '\0';
	err = errno;
	close(fd);
	errno = err;
	return !got;
}

char *read_file(const char *path)
{
	struct buffer buffer = { };

	if (read_into(&buffer, path))
		return trim(buffer.text);
	free(buffer.text);
	return NULL;
}

char *peek_file(const char *path)
{
	static struct buffer buffer;

	return read_into(&buffer, path) ? buffer.text : NULL;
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

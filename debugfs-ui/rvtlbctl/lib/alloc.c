// SPDX-License-Identifier: GPL-2.0-only
/* Memory and strings, or the end of the program. */

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "lib/util.h"

static void *need(void *memory)
{
	if (!memory)
		die("out of memory");
	return memory;
}

void *xcalloc(size_t count, size_t size)
{
	return need(calloc(count ?: 1, size));
}

char *xstrdup(const char *text)
{
	return need(strdup(text));
}

char *xasprintf(const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	if (vasprintf(&text, fmt, args) < 0)
		text = NULL;
	va_end(args);
	return need(text);
}

void *xgrow(void *array, size_t count, size_t size)
{
	return need(reallocarray(array, count, size));
}

void append(char **text, const char *fmt, ...)
{
	size_t used = *text ? strlen(*text) : 0;
	va_list args;
	char *more;
	int len;

	va_start(args, fmt);
	len = vasprintf(&more, fmt, args);
	va_end(args);
	if (len < 0)
		die("out of memory");

	*text = xgrow(*text, used + len + 1, 1);
	memcpy(*text + used, more, len + 1);
	free(more);
}

FILE *xmemstream(char **text, size_t *size)
{
	return need(open_memstream(text, size));
}

void *xmap(void *where, size_t size, int protection, int flags)
{
	void *memory = mmap(where, size, protection, flags | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		die("cannot map %zu KiB: %s", size / 1024, strerror(errno));
	return memory;
}

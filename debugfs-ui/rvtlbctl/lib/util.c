// SPDX-License-Identifier: GPL-2.0-only

#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "lib/util.h"

void die(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	verrx(EXIT_FAILURE, fmt, args);
}

void die_usage(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	verrx(EXIT_USAGE, fmt, args);
}

void notice(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vwarnx(fmt, args);
	va_end(args);
}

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

void *xmap(void *where, size_t size, int protection, int flags)
{
	void *memory = mmap(where, size, protection, flags | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		die("cannot map %zu KiB: %s", size / 1024, strerror(errno));
	return memory;
}

char *trim(char *text)
{
	size_t start = 0, end = strlen(text);

	while (end && isspace((unsigned char)text[end - 1]))
		end--;
	while (start < end && isspace((unsigned char)text[start]))
		start++;
	text[end] = '\0';
	return memmove(text, text + start, end - start + 1);
}

char *one_line(const char *text)
{
	char *copy = xstrdup(text);

	for (char *at = copy; *at; at++)
		if (iscntrl((unsigned char)*at))
			*at = ' ';
	return copy;
}

size_t utf8_length(const char *text)
{
	static const unsigned int least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)text;
	unsigned int code, length = 0;

	while (length < 5 && *bytes << length & 0x80)
		length++;
	if (length < 2 || length > 4)
		return !length;

	code = *bytes & 0x7f >> length;
	for (unsigned int i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	if (code < least[length] || code > 0x10ffff || (code & ~0x7ffU) == 0xd800 ||
	    (code | 1) == 0xffff)
		return 0;
	return length;
}

bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

bool has_word(const char *words, const char *word)
{
	size_t len = strlen(word);

	for (const char *at = words; len && (at = strstr(at, word)); at++)
		if ((at == words || at[-1] == ' ') && (!at[len] || at[len] == ' '))
			return true;
	return false;
}

long parse_number(const char *what, const char *text, long min, long max)
{
	char *end;
	long value;

	errno = 0;
	value = strtol(text, &end, 10);
	if (errno || end == text || end[strspn(end, " \t\r\n")] || value < min || value > max)
		die_usage("%s takes a number from %ld to %ld, not \"%s\"", what, min, max, text);
	return value;
}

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

void make_pipe(int ends[2])
{
	if (pipe2(ends, O_CLOEXEC))
		die("pipe: %s", strerror(errno));
}

int wait_for(pid_t child)
{
	int status;

	if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
		die("waitpid: %s", strerror(errno));
	return status;
}

void await_success(pid_t child, const char *name)
{
	int status = wait_for(child);

	if (WIFSIGNALED(status))
		die("%s was killed: %s", name, strsignal(WTERMSIG(status)));
	if (WEXITSTATUS(status))
		exit(EXIT_FAILURE);	/* it has said why */
}

bool has_children(void)
{
	pid_t child;

	do
		child = waitpid(-1, NULL, WNOHANG);
	while (child > 0);
	return !child;
}

double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void pause_for(double seconds)
{
	struct timespec left = { (time_t)seconds, (long)(fmod(seconds, 1) * 1e9) };

	TEMP_FAILURE_RETRY(nanosleep(&left, &left));
}

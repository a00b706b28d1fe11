// SPDX-License-Identifier: GPL-2.0-only

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "lib/pairs.h"
#include "lib/syscalls.h"
#include "lib/util.h"
#include "sys/module.h"
#include "sys/watch.h"

#define CAUSE_NAME(name)	#name,
const char * const cause_count_names[] = { RVTLB_CAUSE_STATS(CAUSE_NAME) };

#define WORD(id, word)		word,
const char * const origin_names[] = { RVTLB_ORIGINS(WORD) };
const char * const detail_names[] = { RVTLB_DETAILS(WORD) };
const char * const mapping_names[] = { RVTLB_MAPPINGS(WORD) };

int watch_start(const char *file, const char *scope)
{
	char *path = xasprintf(PROCFS "%s", file);
	int fd = open(path, O_RDWR | O_CLOEXEC), err = errno;

	if (fd >= 0 && write(fd, scope, strlen(scope)) < 0) {
		err = errno;
		close(fd);
		fd = -1;
	}
	free(path);
	errno = err;
	return fd;
}

bool watch_is_over(int watch)
{
	struct pollfd file = { .fd = watch };

	return poll(&file, 1, 0) > 0;
}

/* "1=200,4=3,all=0" */
static void parse_sizes(double *sizes, const char *text)
{
	struct pairs buckets = { };

	pairs_parse(&buckets, text, NULL);
	for_each_pair(bucket, &buckets) {
		unsigned long pages = strtoul(bucket->name, NULL, 10);

		sizes[pages ? __builtin_ctzl(pages) : SIZE_ALL] = strtod(bucket->value, NULL);
	}
	pairs_free(&buckets);
}

/* A newline or a backslash in it is a backslash and three octal digits. */
static char *parse_name(const char *text)
{
	char *name = one_line(text);

	for (char *at = name; (at = strchr(at, '\\')) && strnlen(at, 4) == 4; at++) {
		*at = starts_with(at, "\\134") ? '\\' : ' ';
		memmove(at + 1, at + 4, strlen(at + 4) + 1);
	}
	return name;
}

/* A word that is newer than we are counts as the first, which stands for the rest. */
static int parse_word(const char * const *words, int count, const char *word)
{
	for (int i = 0; i < count; i++)
		if (!strcmp(words[i], word))
			return i;
	return 0;
}

/* By the header's names. The last column takes the rest of the line. */
static struct cause parse_row(const char *header, char *line)
{
	char *columns = xstrdup(header), *rest = columns, *column, *value;
	struct cause row = { .processes = 1 };
	long syscall = -1;

	while ((column = strsep(&rest, " ")) && rest && (value = strsep(&line, " "))) {
		if (!strcmp(column, "pid"))
			row.pid = strtol(value, NULL, 10);
		else if (!strcmp(column, "syscall"))
			syscall = strtol(value, NULL, 10);
		else if (!strcmp(column, "origin"))
			row.origin = parse_word(origin_names, ARRAY_SIZE(origin_names), value);
		else if (!strcmp(column, "mapping"))
			row.mapping = parse_word(mapping_names, ARRAY_SIZE(mapping_names), value);
		else if (!strcmp(column, "detail"))
			row.detail = parse_word(detail_names, ARRAY_SIZE(detail_names), value);
		else if (!strcmp(column, "start") || !strcmp(column, "offset"))
			row.start = strtoul(value, NULL, 0);
		else if (!strcmp(column, "inode"))
			row.inode = strtoul(value, NULL, 10);
		else if (!strcmp(column, "evicted"))
			row.evicted = strtod(value, NULL);
		else if (!strcmp(column, "size"))
			row.size = strtoul(value, NULL, 10);
		else if (!strcmp(column, "sizes"))
			parse_sizes(row.sizes, value);
		else if (!strcmp(column, "remote_sizes"))
			parse_sizes(row.remote_sizes, value);
		for (int i = 0; i < NR_CAUSE_COUNTS; i++)
			if (!strcmp(column, cause_count_names[i]))
				row.of[i] = strtod(value, NULL);
	}
	row.name = syscall >= 0 ? syscall_name(syscall) : parse_name(line ?: "");
	free(columns);
	return row;
}

static void add(struct cause *sum, const struct cause *more)
{
	sum->size = MAX(sum->size, more->size);
	sum->evicted += more->evicted;
	for (int i = 0; i < NR_CAUSE_COUNTS; i++)
		sum->of[i] += more->of[i];
	for (int i = 0; i < NR_SIZES; i++) {
		sum->sizes[i] += more->sizes[i];
		sum->remote_sizes[i] += more->remote_sizes[i];
	}
}

#define COMPARE(x, y)	(((x) > (y)) - ((x) < (y)))

/* Anonymous memory that has been unmapped has no address, and goes by its size. */
static unsigned long place(const struct cause *row)
{
	return row->mapping == RVTLB_MAPPING_ANONYMOUS && !row->start ? row->size : row->start;
}

static int by_subject(const struct cause *x, const struct cause *y)
{
	return strcmp(x->name, y->name) ?: COMPARE(x->origin, y->origin) ?:
	       COMPARE(x->detail, y->detail) ?: COMPARE(x->mapping, y->mapping) ?:
	       COMPARE(place(x), place(y)) ?: COMPARE(x->inode, y->inode) ?:
	       COMPARE(x->evicted > 0, y->evicted > 0);
}

static int by_name(const void *a, const void *b)
{
	const struct cause *x = a, *y = b;

	return by_subject(x, y) ?: COMPARE(x->pid, y->pid);
}

static int by_harts(const void *a, const void *b)
{
	static const enum cause_count order[] = {
		CAUSE_harts_interrupted, CAUSE_icache_remote, CAUSE_harts_spared, CAUSE_requests,
	};
	const struct cause *x = a, *y = b;

	for (size_t i = 0; i < ARRAY_SIZE(order); i++)
		if (x->of[order[i]] != y->of[order[i]])
			return COMPARE(y->of[order[i]], x->of[order[i]]);
	return by_name(a, b);
}

/* Each CPU has a row of its own for a cause. */
static void merge(struct causes *causes)
{
	struct cause *last = NULL;

	qsort(causes->at, causes->count, sizeof(*causes->at), by_name);
	for_each_cause(row, causes) {
		add(&causes->total, row);
		if (last && !by_subject(last, row)) {
			add(last, row);
			last->processes += last->pid != row->pid;
			last->pid = row->pid;
			free(row->name);
		} else {
			last = last ? last + 1 : causes->at;
			memmove(last, row, sizeof(*row));
		}
	}
	causes->count = last ? last + 1 - causes->at : 0;
	qsort(causes->at, causes->count, sizeof(*causes->at), by_harts);
}

struct causes watch_read(int watch)
{
	int copy = dup(watch);
	FILE *file = copy < 0 ? NULL : fdopen(copy, "r");
	char *text = NULL, *rest, *line;
	struct causes causes = { };
	size_t size = 0;

	if (!file)
		die("cannot read the module's counts: %s", strerror(errno));
	if (getdelim(&text, &size, '\0', file) > 0) {
		size_t lines = 0;

		for (rest = text; (rest = strchr(rest, '\n')); rest++)
			lines++;
		causes.at = xcalloc(lines, sizeof(*causes.at));
		rest = text;
		strsep(&rest, "\n");
		while ((line = strsep(&rest, "\n")) && rest)
			causes.at[causes.count++] = parse_row(text, line);
		merge(&causes);
	}
	free(text);
	fclose(file);
	return causes;
}

struct causes causes_by_origin(struct causes all, struct causes *mappings)
{
	struct causes origins = { .at = xcalloc(all.count, sizeof(*all.at)) };

	for_each_cause(row, &all) {
		struct cause *origin = &origins.at[origins.count++];

		*origin = (struct cause) {
			.name = xstrdup(origin_names[row->origin]),
			.origin = row->origin, .detail = row->detail,
		};
		add(origin, row);
		origin->evicted = 0;
	}
	merge(&origins);

	*mappings = (struct causes) { .at = all.at };
	for_each_cause(row, &all) {
		if (row->origin != origins.at->origin || row->detail != origins.at->detail ||
		    row->mapping == RVTLB_MAPPING_UNKNOWN || row->of[CAUSE_requests] == 0) {
			free(row->name);
			continue;
		}
		add(&mappings->total, row);
		memmove(&mappings->at[mappings->count++], row, sizeof(*row));
	}
	return origins;
}

void causes_free(struct causes *causes)
{
	for_each_cause(cause, causes) {
		free(cause->name);
		free(cause->function);
	}
	free(causes->at);
	*causes = (struct causes) { };
}

// SPDX-License-Identifier: GPL-2.0-only

#include <errno.h>
#include <fcntl.h>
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
static const char * const origin_names[] = { RVTLB_ORIGINS(WORD) };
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
		else if (!strcmp(column, "start"))
			row.start = strtoul(value, NULL, 0);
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
	for (int i = 0; i < NR_CAUSE_COUNTS; i++)
		sum->of[i] += more->of[i];
	for (int i = 0; i < NR_SIZES; i++) {
		sum->sizes[i] += more->sizes[i];
		sum->remote_sizes[i] += more->remote_sizes[i];
	}
}

static int by_subject(const struct cause *x, const struct cause *y)
{
	return strcmp(x->name, y->name) ?: (int)x->origin - (int)y->origin ?:
	       strcmp(x->detail, y->detail) ?:
	       (int)x->mapping - (int)y->mapping ?: (x->start > y->start) - (x->start < y->start);
}

static int by_name(const void *a, const void *b)
{
	const struct cause *x = a, *y = b;

	return by_subject(x, y) ?: (x->pid > y->pid) - (x->pid < y->pid);
}

static double nr_target_harts(const struct cause *cause)
{
	return cause->of[CAUSE_harts_interrupted] + cause->of[CAUSE_harts_spared] +
	       cause->of[CAUSE_icache_remote];
}

static int by_size(const void *a, const void *b)
{
	const struct cause *x = a, *y = b;
	double more = nr_target_harts(x) - nr_target_harts(y);

	if (more == 0)
		more = x->of[CAUSE_requests] - y->of[CAUSE_requests];
	return more == 0 ? by_name(a, b) : more < 0 ? 1 : -1;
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
	qsort(causes->at, causes->count, sizeof(*causes->at), by_size);
}

struct causes watch_end(int watch)
{
	FILE *file = fdopen(watch, "r");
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

static int by_requests(const void *a, const void *b)
{
	const struct cause *x = a, *y = b;
	double more = x->of[CAUSE_requests] - y->of[CAUSE_requests];

	return more == 0 ? by_name(a, b) : more < 0 ? 1 : -1;
}

struct causes watch_end_origins(int watch, struct causes *mappings)
{
	struct causes all = watch_end(watch);
	struct causes origins = { .at = xcalloc(all.count, sizeof(*all.at)) };

	for_each_cause(row, &all) {
		struct cause *origin = &origins.at[origins.count++];

		*origin = (struct cause) {
			.name = xstrdup(origin_names[row->origin]), .origin = row->origin,
		};
		if (row->origin == RVTLB_ORIGIN_KERNEL)
			snprintf(origin->detail, sizeof(origin->detail), "%s", row->name);
		add(origin, row);
	}
	merge(&origins);

	*mappings = (struct causes) { .at = all.at };
	for_each_cause(row, &all) {
		if (row->origin == origins.at->origin && row->mapping != RVTLB_MAPPING_UNKNOWN &&
		    row->of[CAUSE_requests] > 0)
			memmove(&mappings->at[mappings->count++], row, sizeof(*row));
		else
			free(row->name);
	}
	if (mappings->count)
		qsort(mappings->at, mappings->count, sizeof(*mappings->at), by_requests);
	return origins;
}

void causes_free(struct causes *causes)
{
	for_each_cause(cause, causes)
		free(cause->name);
	free(causes->at);
	*causes = (struct causes) { };
}

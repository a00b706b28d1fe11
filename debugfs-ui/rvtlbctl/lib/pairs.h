/* SPDX-License-Identifier: GPL-2.0-only */
/* Lists of names with values: settings, "info", a workload's keys. */
#ifndef RVTLBCTL_PAIRS_H
#define RVTLBCTL_PAIRS_H

#include <stddef.h>

struct pair {
	char *name;
	char *value;
};

struct pairs {
	struct pair *at;
	size_t count;
};

#define for_each_pair(each, list) \
	for (const struct pair *each = (list)->at; each < (list)->at + (list)->count; each++)

/* The value of @name, which stays the list's; or NULL. */
const char *pairs_get(const struct pairs *pairs, const char *name);

/* Add a copy of @name and @value. A name that is there already keeps its place. */
void pairs_set(struct pairs *pairs, const char *name, const char *value);

/* pairs_set() for each of @more. */
void pairs_merge(struct pairs *pairs, const struct pairs *more);

/*
 * Add the "name=value" words of @text, parted by commas or white space. A word
 * that stands alone is the value of @bare_name, or without one a usage error.
 */
void pairs_parse(struct pairs *pairs, const char *text, const char *bare_name);

/* Add the "name value" lines of @text. */
void pairs_parse_lines(struct pairs *pairs, const char *text);

/* The list as one line of "name=value" words, for the caller to free. */
char *pairs_format(const struct pairs *pairs);

/* Free what the list holds, and leave it empty. */
void pairs_free(struct pairs *pairs);

#endif

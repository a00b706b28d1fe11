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

const char *pairs_get(const struct pairs *pairs, const char *name);
void pairs_set(struct pairs *pairs, const char *name, const char *value);
void pairs_merge(struct pairs *pairs, const struct pairs *more);
void pairs_parse(struct pairs *pairs, const char *text, const char *bare_name);
void pairs_parse_lines(struct pairs *pairs, const char *text);
char *pairs_format(const struct pairs *pairs);
void pairs_free(struct pairs *pairs);

#endif

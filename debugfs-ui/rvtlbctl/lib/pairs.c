// SPDX-License-Identifier: GPL-2.0-only

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <rvtlb/interface.h>

#include "lib/pairs.h"
#include "lib/util.h"

static struct pair *find(const struct pairs *pairs, const char *name)
{
	for (size_t i = 0; i < pairs->count; i++)
		if (!strcmp(pairs->at[i].name, name))
			return &pairs->at[i];
	return NULL;
}

const char *pairs_get(const struct pairs *pairs, const char *name)
{
	const struct pair *pair = find(pairs, name);

	return pair ? pair->value : NULL;
}

void pairs_set(struct pairs *pairs, const char *name, const char *value)
{
	struct pair *pair = find(pairs, name);

	if (!pair) {
		pairs->at = xgrow(pairs->at, pairs->count + 1, sizeof(*pair));
		pair = &pairs->at[pairs->count++];
		*pair = (struct pair) { .name = xstrdup(name) };
	}
	free(pair->value);
	pair->value = xstrdup(value);
}

void pairs_merge(struct pairs *pairs, const struct pairs *more)
{
	for_each_pair(pair, more)
		pairs_set(pairs, pair->name, pair->value);
}

/* The word at *@text, in lower case. Moves *@text past it and the blanks that follow. */
static char *take_word(const char **text)
{
	size_t len = strcspn(*text, RVTLB_SEPARATORS "=");
	char *word = xcalloc(len + 1, 1);

	for (size_t i = 0; i < len; i++)
		word[i] = (char)tolower((unsigned char)(*text)[i]);
	*text += len;
	*text += strspn(*text, " \t");
	return word;
}

void pairs_parse(struct pairs *pairs, const char *text, const char *bare_name)
{
	const char *rest = text;

	while (*(rest += strspn(rest, RVTLB_SEPARATORS))) {
		char *word = take_word(&rest);
		char *value = NULL;

		if (*rest == '=') {
			rest += 1 + strspn(rest + 1, " \t");
			value = take_word(&rest);
		}
		if (!*word || (value ? !*value : !bare_name))
			die_usage("expected name=value in \"%s\"", text);

		pairs_set(pairs, value ? word : bare_name, value ?: word);
		free(word);
		free(value);
	}
}

void pairs_parse_lines(struct pairs *pairs, const char *text)
{
	char *copy = xstrdup(text), *rest = copy, *line;

	while ((line = strsep(&rest, "\n"))) {
		const char *name = strsep(&line, " ");

		if (line)
			pairs_set(pairs, name, trim(line));
	}
	free(copy);
}

char *pairs_format(const struct pairs *pairs)
{
	char *text = xstrdup("");

	for_each_pair(pair, pairs)
		append(&text, "%s%s=%s", *text ? " " : "", pair->name, pair->value);
	return text;
}

void pairs_free(struct pairs *pairs)
{
	for_each_pair(pair, pairs) {
		free(pair->name);
		free(pair->value);
	}
	free(pairs->at);
	*pairs = (struct pairs) { };
}

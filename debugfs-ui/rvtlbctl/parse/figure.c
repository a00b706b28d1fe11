// SPDX-License-Identifier: GPL-2.0-only

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lib/util.h"
#include "parse/figure.h"

#define CONTEXT		4096	/* bytes that are kept on either side of a match */
#define SHOWN		60	/* of a match, in a message */

/* Past one character of a pattern, an escape or a bracket expression. */
static const char *next_atom(const char *at)
{
	if (*at == '\\')
		return at + 1 + !!at[1];
	if (*at++ != '[')
		return at;

	at += *at == '^';
	for (at += *at == ']'; *at && *at != ']'; at++)
		if (starts_with(at, "[:") && strstr(at, ":]"))
			at = strstr(at, ":]") + 1;
	return at + !!*at;
}

/* The characters on either side of the first group. A group of [^,] is as good as a comma. */
static void find_neighbours(const char *pattern, struct match *match)
{
	const char *open = pattern, *close;
	int depth = 1;

	while (*open && *open != '(')
		open = next_atom(open);
	if (!*open)
		return;
	for (close = open + 1; *close && depth; close = next_atom(close))
		depth += (*close == '(') - (*close == ')');

	match->before = (char)(open > pattern ? open[-1] : 0);
	match->after = (char)(starts_with(open, "([^,]") ? ',' : *close);
}

void figure_from_pattern(struct figure *figure, const char *option, const char *pattern)
{
	/* It matches the same with "^", and is not tried again from each byte of a line. */
	bool anchor = *(pattern + (*pattern == '(')) == '.' && !strchr(pattern, '|') &&
		      strspn(pattern + (*pattern == '(') + 1, "*+");
	char *text = xasprintf("%s%s", anchor ? "^" : "", pattern), reason[100];
	int err;

	*figure = (struct figure) {
		.pattern = pattern, .option = xasprintf("%s \"%s\"", option, pattern),
	};
	err = regcomp(&figure->regex, text, REG_EXTENDED | REG_NEWLINE);
	if (err) {
		regerror(err, &figure->regex, reason, sizeof(reason));
		die_usage("%s: %s", figure->option, reason);
	}
	find_neighbours(pattern, &figure->last);
	free(text);
}

void figure_from_text(struct figure *figure, const char *text)
{
	const char *equals = strchrnul(text, '=');
	char *direction = xasprintf("%.*s", (int)(equals - text), text);
	char *name = trim(strsep(&direction, ":")), *option;

	if (!*equals || !equals[1] || !*name)
		die_usage("--figure takes NAME=REGEX or NAME:lower=REGEX, not \"%s\"", text);
	if (direction && strcasecmp(trim(direction), "lower") != 0 &&
	    strcasecmp(direction, "higher") != 0)
		die_usage("--figure %s: a direction is lower or higher, not \"%s\"", name,
			  direction);

	option = xasprintf("--figure %s", name);
	figure_from_pattern(figure, option, equals + 1);
	figure->name = name;
	figure->lower_is_better = direction && !strcasecmp(direction, "lower");
	free(option);
}

/* The first match from @from on. glibc would measure all the rest of @text at each call. */
static bool find_next(const regex_t *regex, const char *text, size_t from, size_t len, int flags,
		      regmatch_t match[2])
{
#ifdef REG_STARTEND
	match[0] = (regmatch_t) { (regoff_t)from, (regoff_t)len };
	return !regexec(regex, text, 2, match, flags | REG_STARTEND);
#else
	if (from && text[from - 1] != '\n')
		flags |= REG_NOTBOL;
	if (from >= len || regexec(regex, text + from, 2, match, flags))
		return false;
	for (int i = 0; i < 2 && match[i].rm_so >= 0; i++) {
		match[i].rm_so += from;
		match[i].rm_eo += from;
	}
	return true;
#endif
}

/* The last match from @from on whose part is not empty: the whole, and then the part. */
static bool find_last(const regex_t *regex, const char *text, size_t from, size_t len, int flags,
		      regmatch_t last[2])
{
	regmatch_t match[2];
	bool found = false;

	while (from < len && find_next(regex, text, from, len, flags, match)) {
		const regmatch_t *part = &match[match[1].rm_so >= 0];

		if (part->rm_eo > part->rm_so) {
			last[0] = match[0];
			last[1] = *part;
			found = true;
		}
		from = MAX((size_t)match->rm_eo, from + 1);
	}
	return found;
}

static void keep(struct figure *figure, const char *text, size_t len, const regmatch_t found[2],
		 uint64_t offset)
{
	struct match *last = &figure->last;
	int skipped = MAX(0, found->rm_so - CONTEXT);

	/* The start of an overlap may cut the last match. One near the end is to be found again. */
	if (last->text && offset + found->rm_eo <= figure->settled)
		return;

	figure->settled = offset + MIN((size_t)found->rm_eo, len - MIN(len, CONTEXT));
	free((void *)last->text);
	last->text = xasprintf("%.*s", (int)found->rm_eo - skipped + CONTEXT, text + skipped);
	last->start = found[0].rm_so - skipped;
	last->end = found[0].rm_eo - skipped;
	last->from = found[1].rm_so - skipped;
	last->to = found[1].rm_eo - skipped;
}

/* Whether the pattern is a group and nothing else, as it is if "IOPS=(...)" was meant as one. */
static bool may_lack_name(const struct figure *figure)
{
	return figure->name && *figure->pattern == '(' && !figure->last.after;
}

/* From the end, in windows of whole lines that double: most of a long output is never looked at. */
void figure_search(struct figure *figure, const char *text, size_t len, uint64_t offset,
		   bool is_last)
{
	regmatch_t found[2];
	size_t from = len;

	if (may_lack_name(figure)) {
		char *label = xasprintf("%s=", figure->name);

		figure->name_seen |= !!strstr(text, label);
		free(label);
	}

	while (from) {
		size_t window = MAX(CONTEXT, 2 * (len - from));
		const char *newline = window < len ? memrchr(text, '\n', len - window) : NULL;

		from = newline ? newline + 1 - text : 0;
		if (find_last(&figure->regex, text, from, len, is_last ? 0 : REG_NOTEOL, found))
			return keep(figure, text, len, found, offset);
	}
}

static char *read_match(struct figure *figure)
{
	struct quantity quantity;
	char *trouble = quantity_read(&figure->last, &quantity);

	if (trouble)
		return trouble;
	if (!figure->has_first)
		figure->first = quantity;
	figure->has_first = true;

	figure->value = quantity_as(&quantity, &figure->first);
	if (isnan(figure->value))
		return xasprintf("is in \"%s\" where the first was in \"%s\": %s", quantity.word,
				 figure->first.word, "have the command keep to one unit");
	return NULL;
}

char *figure_read(struct figure *figure)
{
	struct match *last = &figure->last;
	char *trouble, *part, *message = NULL;

	if (!last->text)
		return xasprintf("nothing in the command's output matches %s", figure->option);
	if (figure->name_seen)
		return xasprintf("%s would take any number: do you mean %s=%s=%s?",
				 figure->option, figure->name, figure->name, figure->pattern);

	trouble = read_match(figure);
	if (trouble) {
		part = xasprintf("%.*s", (int)MIN(last->to - last->from, SHOWN),
				 last->text + last->from);
		message = xasprintf("%s matched \"%s\", which %s", figure->option, part, trouble);
		free(part);
	}
	free(trouble);
	free((void *)last->text);
	last->text = NULL;
	return message;
}

const char *figure_unit(const struct figure *figure)
{
	return figure->first.is_unit ? figure->first.word : "";
}

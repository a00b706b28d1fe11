// SPDX-License-Identifier: GPL-2.0-only
/* Words, characters and numbers in a string. */

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"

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

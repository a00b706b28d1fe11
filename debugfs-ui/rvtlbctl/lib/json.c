// SPDX-License-Identifier: GPL-2.0-only

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "lib/json.h"
#include "lib/util.h"

#define SCHEMA	1

static char closers[8];
static size_t depth;
static bool first = true;

static void put_string(const char *text)
{
	putchar('"');
	for (size_t length; *text; text += length ?: 1) {
		length = utf8_length(text);
		if (!length)
			fputs("\\ufffd", stdout);
		else if (*text == '"' || *text == '\\')
			printf("\\%c", *text);
		else if ((unsigned char)*text < ' ')
			printf("\\u%04x", *text);
		else
			fwrite(text, 1, length, stdout);
	}
	putchar('"');
}

static void put_key(const char *key)
{
	if (!first)
		fputs(", ", stdout);
	first = false;
	if (key) {
		put_string(key);
		fputs(": ", stdout);
	}
}

static void open_with(const char *key, char opener, char closer)
{
	assert(depth < ARRAY_SIZE(closers));
	put_key(key);
	putchar(opener);
	closers[depth++] = closer;
	first = true;
}

void json_object(const char *key)
{
	open_with(key, '{', '}');
}

void json_array(const char *key)
{
	open_with(key, '[', ']');
}

void json_close(void)
{
	assert(depth);
	putchar(closers[--depth]);
	first = false;
}

void json_begin(void)
{
	json_object(NULL);
	json_count("schema", SCHEMA);
}

void json_end(void)
{
	json_close();
	putchar('\n');
	first = true;
}

void json_string(const char *key, const char *text)
{
	put_key(key);
	if (text)
		put_string(text);
	else
		fputs("null", stdout);
}

void json_number(const char *key, double value)
{
	put_key(key);
	if (isfinite(value))
		printf("%.8g", value);
	else
		fputs("null", stdout);
}

void json_count(const char *key, uint64_t value)
{
	put_key(key);
	printf("%" PRIu64, value);
}

void json_bool(const char *key, bool value)
{
	put_key(key);
	fputs(value ? "true" : "false", stdout);
}

void json_document(const char *key, const char *document)
{
	put_key(key);
	printf("%.*s", document ? (int)strcspn(document, "\n") : 4, document ?: "null");
}

void json_pairs(const char *key, const struct pairs *pairs)
{
	json_object(key);
	for_each_pair(pair, pairs)
		json_string(pair->name, pair->value);
	json_close();
}

// SPDX-License-Identifier: GPL-2.0-only

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "lib/json.h"
#include "lib/util.h"

#define SCHEMA	1

static FILE *out;
static char closers[8];
static size_t depth;
static bool first = true;

static void put_string(const char *text)
{
	fputc('"', out);
	for (size_t length; *text; text += length ?: 1) {
		length = utf8_length(text);
		if (!length)
			fputs("\\ufffd", out);
		else if (*text == '"' || *text == '\\')
			fprintf(out, "\\%c", *text);
		else if ((unsigned char)*text < ' ')
			fprintf(out, "\\u%04x", *text);
		else
			fwrite(text, 1, length, out);
	}
	fputc('"', out);
}

static void put_key(const char *key)
{
	if (!first)
		fputs(", ", out);
	first = false;
	if (key) {
		put_string(key);
		fputs(": ", out);
	}
}

static void open_with(const char *key, char opener, char closer)
{
	assert(depth < ARRAY_SIZE(closers));
	put_key(key);
	fputc(opener, out);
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
	fputc(closers[--depth], out);
	first = false;
}

void json_begin(FILE *file)
{
	out = file;
	json_object(NULL);
	json_count("schema", SCHEMA);
}

void json_end(void)
{
	json_close();
	fputc('\n', out);
	first = true;
}

void json_string(const char *key, const char *text)
{
	put_key(key);
	if (text)
		put_string(text);
	else
		fputs("null", out);
}

void json_number(const char *key, double value)
{
	put_key(key);
	if (isfinite(value))
		fprintf(out, "%.8g", value);
	else
		fputs("null", out);
}

void json_count(const char *key, uint64_t value)
{
	put_key(key);
	fprintf(out, "%" PRIu64, value);
}

void json_bool(const char *key, bool value)
{
	put_key(key);
	fputs(value ? "true" : "false", out);
}

void json_document(const char *key, const char *document)
{
	put_key(key);
	fprintf(out, "%.*s", document ? (int)strcspn(document, "\n") : 4, document ?: "null");
}

void json_pairs(const char *key, const struct pairs *pairs)
{
	json_object(key);
	for_each_pair(pair, pairs)
		json_string(pair->name, pair->value);
	json_close();
}

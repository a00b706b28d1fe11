// SPDX-License-Identifier: GPL-2.0-only

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "lib/util.h"
#include "parse/output.h"

/* Less than this is searched only when the command has ended, where it cannot disturb it. */
#define CAPACITY	(4UL << 20)
#define OVERLAP		(64UL << 10)	/* the longest match that is sure to be found */
#define SHOWN		1000UL
#define WIDEST		1000UL		/* the furthest that the cursor goes back */

static void search(struct output *output, bool is_last)
{
	for (int i = 0; i < output->nr_figures; i++)
		figure_search(&output->figures[i], output->text, output->len, output->offset,
			      is_last);
}

/* What is kept starts with a line, unless that is very long. */
static void make_room(struct output *output)
{
	char *end = output->text + output->len, *kept = end - 2 * OVERLAP;

	search(output, false);
	kept = memchr(kept, '\n', OVERLAP) ?: kept;
	output->offset += kept - output->text;
	output->len = end - kept;
	memmove(output->text, kept, output->len + 1);
}

static void put(struct output *output, char c)
{
	if (c == '\n')
		output->behind = 0;
	if (output->behind)
		output->text[output->len - output->behind--] = c;
	else
		output->text[output->len++] = c;
}

static void move_left(struct output *output, size_t columns)
{
	while (columns-- && output->behind < MIN(output->len, WIDEST) &&
	       output->text[output->len - output->behind - 1] != '\n')
		output->behind++;
}

/* A colour leaves no trace. A move of the cursor parts what comes before it from what follows. */
static void end_sequence(struct output *output, char final)
{
	if (final == 'D') {
		move_left(output, output->parameter ?: 1);
	} else if (final == 'K' || final == 'J') {
		output->len -= output->behind;
		output->behind = 0;
	} else if (final == 'C') {
		put(output, ' ');
	} else if (strchr("ABEFGHdf", final)) {
		put(output, '\n');
	}
}

static void take_plain(struct output *output, char c)
{
	bool after_nul = output->state == AFTER_NUL;

	output->state = c == '\033' ? ESCAPE : c ? PLAIN : AFTER_NUL;
	if (c == '\b')
		move_left(output, 1);
	else if (c == '\r')
		put(output, '\n');
	else if (c ? !strchr("\033\a\016\017", c) : !after_nul)
		put(output, (char)(c ?: ' '));
}

/*
 * What a terminal would show, as ECMA-48 has it, except that a CR ends a line and a run of
 * NULs is one space. A newline ends any sequence, so a stray ESC hides at most its line.
 */
static void take(struct output *output, char c)
{
	if (output->state < ESCAPE || c == '\n' || c == '\033' || c == '\a') {
		take_plain(output, c);
	} else if (output->state == ESCAPE) {
		output->parameter = 0;
		if (c == '[')
			output->state = CONTROL_SEQUENCE;
		else if (c && strchr("]PX^_", c))
			output->state = CONTROL_STRING;
		else if (c < ' ' || c > '/')
			output->state = PLAIN;
	} else if (output->state == CONTROL_SEQUENCE && c >= '@') {
		output->state = PLAIN;
		end_sequence(output, c);
	} else {
		output->parameter = c >= '0' && c <= '9' ? 10 * output->parameter + c - '0' : 0;
	}
}

/* The text is rewritten in place, since no byte of input gives more than one. */
ssize_t output_read(struct output *output, int fd)
{
	const char *in;
	ssize_t got;

	if (!output->text)
		output->text = xcalloc(CAPACITY + 1, 1);
	if (output->len > CAPACITY - OVERLAP)
		make_room(output);

	in = output->text + output->len;
	got = read(fd, output->text + output->len, CAPACITY - output->len);
	for (ssize_t i = 0; i < got; i++)
		take(output, in[i]);
	output->text[output->len] = '\0';
	return got;
}

void output_end(struct output *output)
{
	search(output, true);
}

void output_show(const struct output *output)
{
	char *end = xstrdup(output->text + output->len - MIN(output->len, SHOWN));

	if (*trim(end))
		fprintf(stderr, "%s\n", end);
	free(end);
}

void output_clear(struct output *output)
{
	output->len = 0;
	output->offset = 0;
	output->state = PLAIN;
	output->behind = 0;
}

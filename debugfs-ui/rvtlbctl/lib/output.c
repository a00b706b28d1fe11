// SPDX-License-Identifier: GPL-2.0-only

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "lib/output.h"
#include "lib/util.h"

/* Less than this is searched only when the command has ended, where it cannot disturb it. */
#define CAPACITY	(4UL << 20)
#define OVERLAP		(64UL << 10)	/* the longest match that is sure to be found */
#define SHOWN		1000UL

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

ssize_t output_read(struct output *output, int fd)
{
	const char *in;
	ssize_t got;
	char *out;

	if (!output->text)
		output->text = xcalloc(CAPACITY + 1, 1);
	if (output->len > CAPACITY - OVERLAP)
		make_room(output);

	out = output->text + output->len;
	in = out;
	got = read(fd, out, CAPACITY - output->len);
	for (ssize_t i = 0; i < got; i++) {
		char c = in[i];

		/* A run of NULs is one space. */
		if (c || !output->after_nul)
			*out++ = (char)(c == '\r' ? '\n' : c ?: ' ');
		output->after_nul = !c;
	}
	*out = '\0';
	output->len = out - output->text;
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
	output->after_nul = false;
}

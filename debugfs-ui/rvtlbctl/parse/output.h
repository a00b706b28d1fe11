/* SPDX-License-Identifier: GPL-2.0-only */
/* What a command prints, searched for its figures in bounded memory. */
#ifndef RVTLBCTL_OUTPUT_H
#define RVTLBCTL_OUTPUT_H

#include <sys/types.h>

#include "parse/figure.h"

/* Start with all but the figures 0. */
struct output {
	struct figure *figures;
	int nr_figures;
	char *text;		/* the latest of it, as output.c has a terminal show it */
	size_t len;
	uint64_t offset;	/* how much came before that */
	enum { PLAIN, AFTER_NUL, ESCAPE, CONTROL_SEQUENCE, CONTROL_STRING } state;
	size_t parameter;	/* the last of a control sequence */
	size_t behind;		/* how far the cursor has gone back from the end of the line */
};

/* Take in what one read() of @fd gives, and return what that returned. */
ssize_t output_read(struct output *output, int fd);

/* There is no more: search the rest. Each figure is then ready for figure_read(). */
void output_end(struct output *output);

/* Print its last lines on standard error. */
void output_show(const struct output *output);

/* Make it ready for another run. */
void output_clear(struct output *output);

#endif

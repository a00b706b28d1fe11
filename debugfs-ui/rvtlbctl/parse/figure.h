/* SPDX-License-Identifier: GPL-2.0-only */
/* A figure that is taken from what a command prints: the number in a pattern's last match. */
#ifndef RVTLBCTL_FIGURE_H
#define RVTLBCTL_FIGURE_H

#include <regex.h>
#include <stdint.h>

#include "parse/quantity.h"

#define MAX_FIGURES	16

struct figure {
	const char *name;	/* NULL if the user gave none */
	const char *pattern;
	char *option;		/* how the user asked for it, for messages */
	bool lower_is_better;
	regex_t regex;

	struct match last;	/* in this run's output; no text if there is none yet */
	uint64_t settled;	/* in all of the output: a newer match ends after this */
	bool name_seen;		/* the output has "NAME=" in it */

	struct quantity first;	/* of all runs: the others are given in its unit */
	bool has_first;
	double value;		/* of the latest run */
};

/* For --metric, and for --figure's NAME[:lower]=REGEX. Any fault is a usage error. */
void figure_from_pattern(struct figure *figure, const char *option, const char *pattern);
void figure_from_text(struct figure *figure, const char *text);

/*
 * Search the @len bytes of @text, which start at @offset in the output and have a NUL
 * after them. The next piece is to overlap this one, unless this one @is_last.
 */
void figure_search(struct figure *figure, const char *text, size_t len, uint64_t offset,
		   bool is_last);

/* Set its value from the last match, and forget that. Returns NULL, or a whole message to free. */
char *figure_read(struct figure *figure);

/* What the first run printed as its unit, or "". */
const char *figure_unit(const struct figure *figure);

#endif

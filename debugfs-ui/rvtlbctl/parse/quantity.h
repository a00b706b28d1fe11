/* SPDX-License-Identifier: GPL-2.0-only */
/* A number as a program prints it, with its unit: read right, or not at all. Pure. */
#ifndef RVTLBCTL_QUANTITY_H
#define RVTLBCTL_QUANTITY_H

#include "parse/units.h"

#define UNIT_SIZE	32

struct quantity {
	double value;		/* in @unit; a multiple such as k has been applied */
	const struct unit *unit;	/* NULL if it has none, or one that we do not know */
	char word[UNIT_SIZE];	/* what follows the number, with any "/s"; may be empty */
	bool is_unit;		/* that is a unit, and not just the next word */
};

/* A piece of some output, and where a pattern has matched in it. */
struct match {
	const char *text;
	size_t start, end;	/* the whole match */
	size_t from, to;	/* the part that holds the number */
	char before, after;	/* what the pattern asks for on either side of the part, or 0 */
};

/*
 * Read the one number in the part, even where the part holds only some of it.
 * Returns NULL, or what is wrong in words that follow "which", for the caller to free.
 */
char *quantity_read(const struct match *match, struct quantity *quantity);

/* Its value in the unit of @first, or NAN if the two cannot be compared. */
double quantity_as(const struct quantity *quantity, const struct quantity *first);

#endif

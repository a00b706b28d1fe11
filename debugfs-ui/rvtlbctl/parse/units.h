/* SPDX-License-Identifier: GPL-2.0-only */
/* The units that programs print after a number, and what each is in another. Pure. */
#ifndef RVTLBCTL_UNITS_H
#define RVTLBCTL_UNITS_H

#include <stdbool.h>
#include <stddef.h>

enum dimension { MULTIPLE, TIME, BYTES, BITS, BIT_RATE, FREQUENCY };

struct unit {
	const char *spellings;	/* parted by spaces; those in lower case match in any case */
	double scale;		/* in the dimension's base unit; NAN if programs disagree */
	enum dimension dimension;
};

/* The unit that the first @len bytes of @word spell, or NULL. */
const struct unit *unit_find(const char *word, size_t len);

/* The bytes at @text that could spell one. */
size_t unit_length(const char *text);

/* Whether two words, known or not, are the same but for a prefix such as k or Mi. */
bool unit_is_related(const char *one, const char *other);

#endif

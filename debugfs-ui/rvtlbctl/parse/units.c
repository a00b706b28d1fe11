// SPDX-License-Identifier: GPL-2.0-only

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "parse/units.h"

#define MICRO_SIGN	"\xc2\xb5"
#define SMALL_MU	"\xce\xbc"

/* The first that matches is taken, so "M" comes before "m". */
static const struct unit units[] = {
	{ "k thousand", 1e3, MULTIPLE },
	{ "M million mio", 1e6, MULTIPLE },
	{ "G billion bn", 1e9, MULTIPLE },
	{ "T trillion", 1e12, MULTIPLE },
	{ "Ki", 0x1p10, MULTIPLE },
	{ "Mi", 0x1p20, MULTIPLE },
	{ "Gi", 0x1p30, MULTIPLE },

	{ "ps", 1 / 1e12, TIME },
	{ "ns nsec nsecs nanosecond nanoseconds", 1 / 1e9, TIME },
	{ "us " MICRO_SIGN "s " SMALL_MU "s usec usecs microsecond microseconds", 1 / 1e6, TIME },
	{ "ms msec msecs millisecond milliseconds", 1 / 1e3, TIME },
	{ "s sec secs second seconds", 1, TIME },
	{ "m min mins minute minutes", 60, TIME },
	{ "h hr hrs hour hours", 3600, TIME },
	{ "d day days", 86400, TIME },

	{ "B byte bytes", 1, BYTES },
	{ "KiB", 0x1p10, BYTES },
	{ "MiB", 0x1p20, BYTES },
	{ "GiB", 0x1p30, BYTES },
	{ "TiB", 0x1p40, BYTES },
	{ "kB KB kbytes", NAN, BYTES },
	{ "MB mbytes", NAN, BYTES },
	{ "GB gbytes", NAN, BYTES },
	{ "TB tbytes", NAN, BYTES },

	{ "bit bits", 1, BITS },
	{ "kbit kbits", 1e3, BITS },
	{ "mbit mbits", 1e6, BITS },
	{ "gbit gbits", 1e9, BITS },

	{ "bps", 1, BIT_RATE },
	{ "kbps", 1e3, BIT_RATE },
	{ "Mbps", 1e6, BIT_RATE },
	{ "Gbps", 1e9, BIT_RATE },

	{ "hz", 1, FREQUENCY },
	{ "khz", 1e3, FREQUENCY },
	{ "MHz", 1e6, FREQUENCY },
	{ "ghz", 1e9, FREQUENCY },
};

static bool spells(const char *spelling, const char *word, size_t len)
{
	bool has_capital = false;

	for (size_t i = 0; i < len; i++)
		has_capital |= !!isupper((unsigned char)spelling[i]);
	return !(has_capital ? strncmp : strncasecmp)(spelling, word, len);
}

const struct unit *unit_find(const char *word, size_t len)
{
	for (const struct unit *unit = units; unit < units + ARRAY_SIZE(units); unit++) {
		for (const char *at = unit->spellings; *at; at += strspn(at, " ")) {
			size_t its_len = strcspn(at, " ");

			if (its_len == len && spells(at, word, len))
				return unit;
			at += its_len;
		}
	}
	return NULL;
}

size_t unit_length(const char *text)
{
	size_t len = starts_with(text, MICRO_SIGN) || starts_with(text, SMALL_MU) ? 2 : 0;

	if (*text == '%')
		return 1;
	while (isalpha((unsigned char)text[len]))
		len++;
	return len;
}

static bool is_prefix(const char *word, size_t len)
{
	char *prefix = xasprintf("%.*s", (int)len, word);
	bool found = !len || has_word("n u m k K M G T Ki Mi Gi Ti kilo mega giga milli micro nano "
				      MICRO_SIGN " " SMALL_MU, prefix);

	free(prefix);
	return found;
}

bool unit_is_related(const char *one, const char *other)
{
	size_t len = strlen(one), other_len = strlen(other);

	for (size_t stem = 2; stem <= len && stem <= other_len; stem++)
		if (!strcasecmp(one + len - stem, other + other_len - stem) &&
		    is_prefix(one, len - stem) && is_prefix(other, other_len - stem))
			return true;
	return false;
}

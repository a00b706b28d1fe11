// SPDX-License-Identifier: GPL-2.0-only

#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "meter.h"
#include "options.h"

#define refuse(...)	errx(EXIT_FAILURE, "the TLB plugin: " __VA_ARGS__)

struct options options = { .asids = true };

static const char *value_of(const char *option, const char *name)
{
	return strncmp(option, name, strlen(name)) ? NULL : option + strlen(name);
}

static unsigned int size_in(const char *option)
{
	char *end;
	long size = strtol(strchr(option, '=') + 1, &end, 10);

	if (*end || size < 1 || size > MAX_METERED)
		refuse("%s: it takes a number from 1 to %d", option, MAX_METERED);
	return size;
}

void options_parse(int argc, char **argv)
{
	for (int i = 0; i < argc; i++) {
		if (value_of(argv[i], "ram="))
			options.ram = value_of(argv[i], "ram=");
		else if (value_of(argv[i], "entries="))
			options.entries = size_in(argv[i]);
		else if (value_of(argv[i], "ways="))
			options.ways = size_in(argv[i]);
		else if (!strcmp(argv[i], "asids=on") || !strcmp(argv[i], "asids=off"))
			options.asids = !strcmp(argv[i], "asids=on");
		else if (!strcmp(argv[i], "start=mark"))
			options.waits = true;
		else
			refuse("%s is none of %s", argv[i],
			       "ram=FILE, asids=on|off, entries=N, ways=N, start=mark");
	}

	if (!options.ram)
		refuse("it needs ram=FILE, the guest's memory-backend-file");
	if (options.waits && is_judge())
		refuse("start=mark needs entries=N: the judge has to see everything");
	options.ways = options.ways ?: options.entries;
	if (options.ways && (options.entries % options.ways ||
			     __builtin_popcount(options.entries / options.ways) != 1))
		refuse("%u entries in %u ways are no power of two of sets", options.entries,
		       options.ways);
}

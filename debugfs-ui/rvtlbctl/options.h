/* SPDX-License-Identifier: GPL-2.0-only */
/* The command line: which command, and what it is given. Any fault in it is a usage error. */
#ifndef RVTLBCTL_OPTIONS_H
#define RVTLBCTL_OPTIONS_H

#include "cmd/commands.h"

struct verb {
	const char *name, *arguments, *job;
	int min_words, max_words;
	unsigned int options;	/* a bit for each that it takes */
	void (*run)(const struct options *options);
};

/* Returns the command that is named. For --help and --version it does not return. */
const struct verb *options_parse(struct options *options, int argc, char **argv);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* What each primitive costs on this machine, as the module times it. */
#ifndef RVTLBCTL_COSTS_H
#define RVTLBCTL_COSTS_H

#include "math/statistics.h"

enum targets { NO_TARGETS, ONE_IDLE, ALL_IDLE, ONE_BUSY, ALL_BUSY };

struct cost {
	const char *name, *words;
	const char *primitive;		/* as the module calls it */
	enum targets targets;
	struct estimate nanoseconds;
	char unsupported[200];		/* why it was not measured; else empty */
};

/*
 * Time them all, @rounds times or until now() is @deadline, unless that is 0. Returns a
 * list that ends with a row without a name.
 */
const struct cost *costs_measure(int rounds, double deadline);

#endif

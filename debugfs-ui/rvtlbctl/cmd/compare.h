/* SPDX-License-Identifier: GPL-2.0-only */
/* What ab, sweep, run and tune share: the work that the options name is measured and reported. */
#ifndef RVTLBCTL_COMPARE_H
#define RVTLBCTL_COMPARE_H

#include "cmd/commands.h"
#include "tune/advice.h"

/* A comparison of that work, with no configurations yet. */
struct comparison plan_work(const struct options *options);

/* In the format of the options, with the @advice that it is the proof of, unless that is NULL. */
void print_comparison(const struct comparison *all, const struct advice *advice,
		      const struct options *options);

/* Under each CONFIG of @texts. @swept_knob is the one that they differ in, for a plot; or NULL. */
void compare(const struct options *options, char **texts, int count, const char *swept_knob);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* What ab, sweep, run and tune share: the work that the options name is measured and reported. */
#ifndef RVTLBCTL_COMPARE_H
#define RVTLBCTL_COMPARE_H

#include "cmd/commands.h"

/* Under each CONFIG of @texts. @swept_knob is the one that they differ in, for a plot; or NULL. */
void compare(const struct options *options, char **texts, int count, const char *swept_knob);

/* Under many settings, to find the best. */
void tune_for_work(const struct options *options);

#endif

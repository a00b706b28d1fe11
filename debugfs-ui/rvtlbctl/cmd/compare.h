/* SPDX-License-Identifier: GPL-2.0-only */
/* What tune shares with ab, sweep and run. */
#ifndef RVTLBCTL_COMPARE_H
#define RVTLBCTL_COMPARE_H

#include "cmd/commands.h"
#include "tune/advice.h"

/* A comparison of that work, with no configurations yet. */
struct comparison plan_work(const struct options *options);

/* In the format of the options, with the @advice that it is the proof of, unless that is NULL. */
void print_comparison(const struct comparison *all, const struct advice *advice,
		      const struct options *options);

#endif

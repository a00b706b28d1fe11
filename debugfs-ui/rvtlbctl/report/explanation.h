/* SPDX-License-Identifier: GPL-2.0-only */
/* What "explain" has found, for people or as JSON. */
#ifndef RVTLBCTL_EXPLANATION_H
#define RVTLBCTL_EXPLANATION_H

#include <stdbool.h>

#include "lib/pairs.h"
#include "sys/watch.h"

struct explanation {
	char *subject;		/* the command, the process or the machine */
	double seconds;
	struct causes causes;
	struct pairs settings;
	bool spares;		/* the policy did, so there is no need of a forecast */
	bool counts_fence_i;
};

/* Each prints to standard output. */
void explanation_print(const struct explanation *found);
void explanation_json(const struct explanation *found);

#endif

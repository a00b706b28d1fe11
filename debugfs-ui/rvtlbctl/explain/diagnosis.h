/* SPDX-License-Identifier: GPL-2.0-only */
/* What the counts of "explain" mean, and what to do about them. Pure. */
#ifndef RVTLBCTL_DIAGNOSIS_H
#define RVTLBCTL_DIAGNOSIS_H

#include <stdbool.h>

#include "lib/pairs.h"
#include "sys/watch.h"

struct explanation {
	char *subject;		/* the command, the process, the machine or a CPU */
	bool of_receiver;	/* the counts are of what the subject has received */
	bool is_one_program;	/* a command or a process, with its descendants */
	double seconds;
	const char *gap;	/* why the counts may not be the whole story, or NULL */
	struct causes causes, origins, callers;
	struct causes mappings;	/* of the first origin, where they are known */
	struct causes senders;	/* the other processes that have interrupted the subject */
	bool has_senders;
	struct pairs settings;
	bool defers;		/* the policy defers flushes, so no forecast is needed */
	bool counts_fence_i;
	const char *no_lazy;	/* why this kernel refuses that policy, or NULL */
	bool defers_kernel;	/* it takes kernel_flushes=lazy */
};

/* Why lazy has to interrupt a hart. The list ends with a row that has no words. */
extern const struct reason {
	enum cause_count count;
	const char *words;
} reasons[];

/* The harts that the kernel's own code interrupts, or would have. */
double target_harts(const struct cause *cause);

/* The percentage of those harts whose flush lazy defers, or would; NAN if there are none. */
double deferred_share(const struct cause *cause);

/* The percentage of one hart's time that went to flushes. */
double time_share(const struct explanation *found);

bool shootdowns_matter(const struct explanation *found);

/* These are for the caller to free. */
char *describe_origin(const struct cause *origin);
char *describe_mapping(const struct cause *mapping);
char *diagnose(const struct explanation *found);

#endif

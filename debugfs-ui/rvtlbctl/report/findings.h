/* SPDX-License-Identifier: GPL-2.0-only */
/* What "verify" has found, and first of all what it could not test. */
#ifndef RVTLBCTL_FINDINGS_H
#define RVTLBCTL_FINDINGS_H

#include "measure/comparison.h"

/* Under one CONFIG. */
struct tally {
	struct config config;
	int passed;
	size_t kernels_own;		/* stale cases in which rvtlb had no part */
	bool by_shared_code, by_refault;	/* the kernel's bugs that are among those */
	struct pairs stale, skipped;	/* by case, with the remark */
};

struct findings {
	struct tally *tallies;
	int count;
	struct pairs untested;	/* what is beyond all cases here, with how to test it */
};

/* Whether any case was stale. */
bool findings_are_stale(const struct findings *findings);

/* Each prints to standard output. */
void findings_print(const struct findings *findings);
void findings_json(const struct findings *findings);

#endif

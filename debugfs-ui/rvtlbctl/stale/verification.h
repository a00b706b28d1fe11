/* SPDX-License-Identifier: GPL-2.0-only */
/* What "verify" finds: the search for stale translations, under several settings. */
#ifndef RVTLBCTL_VERIFICATION_H
#define RVTLBCTL_VERIFICATION_H

#include "measure/config.h"

/* Under one CONFIG. */
struct tally {
	struct config config;
	int passed;
	size_t kernels_own;		/* stale cases in which rvtlb had no part */
	bool by_shared_code, by_refault;	/* the kernel's bugs that are among those */
	struct pairs stale, skipped;	/* by case, with the remark */
};

struct verification {
	struct tally *tallies;
	int count;
	int nr_left;		/* more tallies, whose CONFIGs verify_until() has not come to */
	double round_seconds;	/* of its slowest round */
	struct pairs untested;	/* what is beyond all cases here, with how to test it */
	const char *best_policy;	/* on offer; NULL if none flushes, or with CONFIGs */
};

#define for_each_tally(each, found)				\
	for (const struct tally *each = (found)->tallies;	\
	     each < (found)->tallies + (found)->count; each++)

static inline bool is_stale_by_rvtlb(const struct tally *tally)
{
	return tally->stale.count > tally->kernels_own;
}

/*
 * Test the CONFIGs @texts on top of @start or, with none, each policy and all that tune can
 * recommend. @rounds is 0 for the default. The settings are put back at exit.
 */
struct verification verify(char * const *texts, int count, const struct pairs *start, int rounds);

/*
 * The same, one round at a time and the best policy first, while another round is likely to end
 * before now() is @deadline. It stops at a translation that rvtlb has left stale. It leaves out
 * the CONFIGs before the @first. Unless that is 0, it also gives up a round that overruns.
 */
struct verification verify_until(char * const *texts, int count, const struct pairs *start,
				 int first, double deadline);

/* Whether any case was stale. */
bool verification_is_stale(const struct verification *found);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* The search for stale translations, under the settings as they are. */
#ifndef RVTLBCTL_TRIAL_H
#define RVTLBCTL_TRIAL_H

#include <stdbool.h>

/* What the witness's hart does during the change. */
enum witness { SPINNING, ASLEEP, DISPLACED, NR_WITNESSES };

/* The bugs by which some kernels fail a case by themselves. */
enum kernel_bug { NO_KERNEL_BUG, SHARED_CODE_BUG, REFAULT_BUG, NR_KERNEL_BUGS };

/* How one case went. */
struct outcome {
	char name[48];		/* the change, the kind of page and the witness */
	bool stale;
	enum kernel_bug like;	/* the bug that would make it stale in just this way */
	char remark[128];	/* how it failed, or why it could not be tested; else empty */
};

/* What to try, and whom to tell. */
struct search {
	long rounds;
	long threshold;		/* ranges are tried on both sides of it */
	int nr_witnesses;	/* the first so many */
	void (*report)(const struct outcome *outcome, int done, int total);
	const char *only;	/* optional: how the names of the cases start */
	double deadline;	/* optional: no case starts once now() is past it */
};

/* Try every case, and report each outcome. Returns whether any was stale. */
bool find_stale(const struct search *search);

#endif

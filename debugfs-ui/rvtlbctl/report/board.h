/* SPDX-License-Identifier: GPL-2.0-only */
/* The file of "rvtlbctl report", as it stands at any moment of the run. */
#ifndef RVTLBCTL_BOARD_H
#define RVTLBCTL_BOARD_H

#include <stdbool.h>
#include <stdio.h>

#include "lib/pairs.h"
#include "tune/gain.h"

/* What the parts tell the conclusion. They are processes of their own, so it has no pointers. */
struct summary {
	char refusal[300];	/* why the module does not load */
	char policy[32];	/* the best that the module offers */
	char stale[200];	/* the first CONFIG with a stale translation, but for the next */
	bool stale_code, stale_data;	/* the kernel failed shared-code or a refault by itself */
	int cases, skipped;	/* verified so far */
	bool first_passed;	/* the first CONFIG of the latest verify, but for the next */
	bool first_has_kernel_bug;
	int nr_tested, nr_untested;	/* of verify's own CONFIGs */
	char untested[700];	/* the names of the latter */
	double verify_seconds;	/* for one CONFIG */
	int harts, online_harts;	/* that verify has used, and could have */
	struct gain gain;
	char tuned[200];	/* the knobs that tune recommends */
	char candidate[240];	/* the policy with those knobs, once it has beaten stock */
};

enum part_id { DOCTOR, VERIFY, COSTS, TUNE, SUITE, VERIFY_DEPLOY, VERIFY_REST, NR_PARTS };

struct part {
	const char *key;
	char *output;		/* in the report's format; NULL unless it has finished */
	char *notes;		/* its standard error, or why it did not finish; or NULL */
};

/* It was started, and did not finish. */
static inline bool part_has_failed(const struct part *part)
{
	return part->notes && !part->output;
}

struct board_report {
	struct summary *summary;
	struct pairs machine;
	struct part parts[NR_PARTS];
	const char *running;	/* the step; NULL once the run is over */
	char *stopped;		/* why it ended early, or NULL */
	char *deploy;		/* the settings that are recommended, or NULL */
	char *kernel_log;	/* the lines that matter, or NULL */
	bool kernel_complained;
	bool deploy_has_kernel_bug;
	double seconds, budget;
};

void board_print_conclusion(FILE *out, const struct board_report *report);
void board_print(FILE *out, const struct board_report *report, bool markdown);
void board_json(FILE *out, const struct board_report *report);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* The formats that findings are printed in. */
#ifndef RVTLBCTL_REPORT_H
#define RVTLBCTL_REPORT_H

#include <stdio.h>

#include "machine/checkup.h"
#include "measure/costs.h"
#include "stale/verification.h"
#include "tune/advice.h"
#include "tune/tuning.h"

/* Each as plain text, or as a whole JSON document. */
void report_checkup(FILE *out, const struct checkup *checkup, bool json);
void report_verification(FILE *out, const struct verification *found, bool json);
void report_costs(FILE *out, const struct cost *costs, bool json);
void report_tuning(FILE *out, const struct tuning *tuning, bool applied, bool json);

/* A comparison. The JSON goes into a document that the caller has begun. */
void report_table(FILE *out, const struct comparison *all);
void report_suite(FILE *out, const struct comparison *all);	/* of two CONFIGs, in one table */
void report_markdown(FILE *out, const struct comparison *all);
void report_json(const struct comparison *all);
void report_benchstat(FILE *out, const struct comparison *all);

/* What "tune WORK" has found. It follows its last comparison. */
void recommendation_print(FILE *out, const struct advice *advice, bool applied, bool markdown);
void recommendation_json(const struct advice *advice, bool applied);

/* Print @text on one line, so that Markdown shows it as it is, and free it. */
void print_markdown(FILE *out, const char *before, char *text, const char *after);

/* Draw a comparison. If the file cannot be written the program ends, and an old one is kept. */
void report_svg(const struct comparison *all, const char *path);

#endif

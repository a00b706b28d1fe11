/* SPDX-License-Identifier: GPL-2.0-only */
/* The forms that a finished comparison is printed in. */
#ifndef RVTLBCTL_REPORT_H
#define RVTLBCTL_REPORT_H

#include "measure/comparison.h"

/* These print to standard output. The JSON goes into a document that the caller has begun. */
void report_table(const struct comparison *all);
void report_markdown(const struct comparison *all);
void report_json(const struct comparison *all);
void report_benchstat(const struct comparison *all);

/* Print @text on one line, so that Markdown shows it as it is, and free it. */
void print_markdown(const char *before, char *text, const char *after);

/* Draw it into a file. If that cannot be written the program ends, and an old one is kept. */
void report_svg(const struct comparison *all, const char *path);

#endif

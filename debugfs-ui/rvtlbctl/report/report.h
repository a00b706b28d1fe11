/* SPDX-License-Identifier: GPL-2.0-only */
/* The forms that a finished comparison is printed in. */
#ifndef RVTLBCTL_REPORT_H
#define RVTLBCTL_REPORT_H

#include "measure/comparison.h"

/* These three print to standard output. */
void report_table(const struct comparison *all);
void report_json(const struct comparison *all);
void report_benchstat(const struct comparison *all);

/* Draw it into a file. The program ends if that cannot be written. */
void report_svg(const struct comparison *all, const char *path);

#endif

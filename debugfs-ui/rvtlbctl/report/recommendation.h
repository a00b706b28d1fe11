/* SPDX-License-Identifier: GPL-2.0-only */
/* What "tune WORK" has found. It follows the report of its last comparison. */
#ifndef RVTLBCTL_RECOMMENDATION_H
#define RVTLBCTL_RECOMMENDATION_H

#include "tune/advice.h"

/* These print to standard output. The JSON goes into a document that the caller has begun. */
void recommendation_print(const struct advice *advice, bool applied, bool markdown);
void recommendation_json(const struct advice *advice, bool applied);

/* Plain tune has these too. */
void print_modprobe_line(const char *settings);
void json_estimate(const char *key, struct estimate estimate);

#endif

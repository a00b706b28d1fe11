/* SPDX-License-Identifier: GPL-2.0-only */
/* What the formats have in common. Each text is for the caller to free. */
#ifndef RVTLBCTL_WORDS_H
#define RVTLBCTL_WORDS_H

#include <stdio.h>

#include "measure/comparison.h"

#define CALLS_LEGEND	"calls: remote flushes and fence.i. harts: those that the flushes interrupted."

/* Print @text after @label, folded at spaces to the width of a commit message, and free it. */
void print_folded(FILE *out, const char *label, int indent, char *text);

/* Print a line for each fact about the machine, and an empty one. */
void print_platform(FILE *out);

/* Three significant digits or more, and no exponent. NAN is "unavailable". */
char *format_figure(double value);

/* 2 to the power of @order pages. A larger range is a span of addresses, most of them unmapped. */
#define MAX_SHOWN_ORDER	20
char *format_pages(int order);

/* The speedup, and its interval or "", with as many decimals as tell the ends apart. */
char *format_speedup(const struct result *result);
char *format_interval(const struct result *result);

/* Print an estimate with its interval: a ratio for people, or any into the JSON document. */
void print_ratio(FILE *out, struct estimate ratio);
void json_estimate(const char *key, struct estimate estimate);

/* Noise can take a difference of two times, or the end of an interval, below 0. This cuts that. */
struct estimate as_time(struct estimate estimate);

/* The work's name, after its figure's. */
char *workload_title(const struct workload *workload);

/* That on one line, with the rounds and the direction. */
char *workload_heading(const struct comparison *all, const struct workload *workload);

/* What its counts are for each of: "op" or "run". Not to be freed. */
const char *workload_per(const struct workload *workload);

/* A sentence or two on how a result stands to its baseline. */
char *result_conclusion(const struct comparison *all, const struct result *result);

#endif

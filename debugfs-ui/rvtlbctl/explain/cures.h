/* SPDX-License-Identifier: GPL-2.0-only */
/* What a program's user or author can do to have fewer flushes. Pure. */
#ifndef RVTLBCTL_CURES_H
#define RVTLBCTL_CURES_H

#include "sys/watch.h"

/*
 * The advice that would remove most of the interrupts of @callers, as a sentence for the caller to
 * free; NULL if none would remove a quarter. @mappings are those of the top origin. Only in one
 * program does a caller tell whose memory the others touch.
 */
char *find_cure(const struct causes *callers, const struct causes *mappings, bool is_one_program);

#endif

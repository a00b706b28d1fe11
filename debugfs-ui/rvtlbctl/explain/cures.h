/* SPDX-License-Identifier: GPL-2.0-only */
/* What a program's user or author can do to have fewer flushes. Pure. */
#ifndef RVTLBCTL_CURES_H
#define RVTLBCTL_CURES_H

#include "sys/watch.h"

/*
 * The advice that would remove most of the interrupts of @callers, as a sentence; NULL if none
 * would remove a quarter. @mappings are those of the top origin.
 */
const char *find_cure(const struct causes *callers, const struct causes *mappings);

#endif

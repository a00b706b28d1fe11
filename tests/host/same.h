/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether displaced instructions do what they did in their original place. */
#ifndef SAME_H
#define SAME_H

#include "text/move.h"

/* Run both from random registers, and fail() if they differ. */
void check_same(const struct rvtlb_code *code, const struct rvtlb_displaced *copy);

#endif

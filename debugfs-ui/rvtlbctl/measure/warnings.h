/* SPDX-License-Identifier: GPL-2.0-only */
/* The ways in which a finished comparison may not show what its user thinks. */
#ifndef RVTLBCTL_WARNINGS_H
#define RVTLBCTL_WARNINGS_H

#include "measure/comparison.h"

void warnings_find(struct comparison *all);

#endif

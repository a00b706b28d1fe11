/* SPDX-License-Identifier: GPL-2.0-only */
/* Why a finished comparison may not show what its user thinks. */
#ifndef RVTLBCTL_WARNINGS_H
#define RVTLBCTL_WARNINGS_H

#include "measure/comparison.h"

/* Fill in the warnings of a comparison that has run. */
void warnings_find(struct comparison *all);

/* Add one of the caller's own. It takes @text. */
void warnings_add(struct comparison *all, char *text);

#endif

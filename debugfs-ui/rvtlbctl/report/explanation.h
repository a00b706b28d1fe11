/* SPDX-License-Identifier: GPL-2.0-only */
/* What "explain" has found, for people or as JSON. */
#ifndef RVTLBCTL_EXPLANATION_H
#define RVTLBCTL_EXPLANATION_H

#include "report/diagnosis.h"

/* Each prints to standard output. */
void explanation_print(const struct explanation *found, bool markdown);
void explanation_json(const struct explanation *found);

#endif

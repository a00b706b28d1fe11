/* SPDX-License-Identifier: GPL-2.0-only */
/* What "explain" has found, for people or as JSON. */
#ifndef RVTLBCTL_EXPLANATION_H
#define RVTLBCTL_EXPLANATION_H

#include <stdio.h>

#include "explain/diagnosis.h"

void explanation_print(FILE *out, const struct explanation *found, bool markdown);
void explanation_json(FILE *out, const struct explanation *found);

#endif

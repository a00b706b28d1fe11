/* SPDX-License-Identifier: GPL-2.0-only */
/* The sizes of transparent huge page that the kernel hands out. */
#ifndef RVTLBCTL_THP_H
#define RVTLBCTL_THP_H

#include <stdbool.h>

#define COLLAPSE	25	/* MADV_COLLAPSE, which older C libraries lack */

/* Whether it has folios of that size. */
bool thp_exists(long bytes);

/* Until the program ends, or the next call: a mapping that asks gets folios of this size. */
void thp_choose(long bytes);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* The sizes of transparent huge page that the kernel hands out. */
#ifndef RVTLBCTL_THP_H
#define RVTLBCTL_THP_H

#include <stdbool.h>

bool thp_exists(long bytes);
void thp_choose(long bytes);

#endif

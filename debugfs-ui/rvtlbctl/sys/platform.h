/* SPDX-License-Identifier: GPL-2.0-only */
/* Which machine a figure is from. */
#ifndef RVTLBCTL_PLATFORM_H
#define RVTLBCTL_PLATFORM_H

#include <stdbool.h>

#include "lib/pairs.h"

#define EMULATOR_NOTE	"This is an emulator or a virtual machine: its speeds are not a board's."

/* board, core, harts, kernel and firmware. */
const struct pairs *platform(void);
bool platform_is_emulated(void);
bool platform_is_kvm(void);
void platform_json(void);

char *cpuinfo(const char *key);
char *platform_compatible(void);

#endif

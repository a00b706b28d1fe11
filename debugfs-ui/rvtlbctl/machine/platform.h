/* SPDX-License-Identifier: GPL-2.0-only */
/* Which machine a figure is from. */
#ifndef RVTLBCTL_PLATFORM_H
#define RVTLBCTL_PLATFORM_H

#include <stdbool.h>

#include "lib/pairs.h"

#define EMULATOR_NOTE	"This is an emulator or a virtual machine: its speeds are not a board's."

/* board, core, harts, kernel and firmware. */
const struct pairs *platform(void);

/* Those as they are now, and isa, mmu, asid_bits and preemption; for pairs_free(). */
struct pairs platform_in_full(void);

/* Whether it is an emulator or a virtual machine, and whether that is KVM. */
bool platform_is_emulated(void);
bool platform_is_kvm(void);

/* Add those facts to the JSON document. */
void platform_json(void);

/* The first hart's value in /proc/cpuinfo, or ""; for the caller to free. */
char *cpuinfo(const char *key);

/* The device tree's "compatible", parted by spaces; for the caller to free. */
char *platform_compatible(void);

#endif

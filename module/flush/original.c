// SPDX-License-Identifier: GPL-2.0-only

#include "flush/original.h"

#define HOOK(name, present)	RVTLB_HOOK(name),

struct rvtlb_hook rvtlb_entries[RVTLB_NR_ENTRIES] __read_mostly = { RVTLB_ENTRIES(HOOK) };

struct rvtlb_hook_set rvtlb_flush_hooks = { .hooks = rvtlb_entries, .count = RVTLB_NR_ENTRIES };

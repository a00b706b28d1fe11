/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The instruction cache of user address spaces. The kernel already puts fence.i off
 * for harts outside mm_cpumask(), but with ASIDs that mask never shrinks. With
 * icache=lazy we also defer it on each hart that is running no process: see lazy.h.
 */
#ifndef RVTLB_ICACHE_H
#define RVTLB_ICACHE_H

#include "hook/hook.h"

enum { RVTLB_ICACHE_MM, RVTLB_ICACHE_PTE, RVTLB_NR_ICACHE_HOOKS };
extern struct rvtlb_hook_set rvtlb_icache_hooks;

#endif

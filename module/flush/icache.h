/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The instruction cache of user address spaces. The kernel already puts fence.i off
 * for harts outside mm_cpumask(), but with ASIDs that mask never shrinks. With
 * icache=lazy we also defer it on each hart that is running no process: see lazy.h.
 */
#ifndef RVTLB_ICACHE_H
#define RVTLB_ICACHE_H

#include "base/error.h"
#include "hook/hook.h"

/* A set of their own, since they are built without an ftrace site. */
enum { RVTLB_ICACHE_MM, RVTLB_ICACHE_PTE, RVTLB_NR_ICACHE_HOOKS };
extern struct rvtlb_hook_set rvtlb_icache_hooks;

/**
 * rvtlb_icache_init() - hand the replacements to rvtlb_icache_hooks
 * @why: the reason for a refusal
 *
 * Context: The module's init, after the sets that ftrace can hook. Nothing is patched.
 * Return: 0 or an errno.
 */
int rvtlb_icache_init(struct rvtlb_error *why);

#endif

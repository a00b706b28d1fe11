/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The hooks for the instruction cache. For user code, the kernel already puts fence.i off
 * on harts outside mm_cpumask(), but with ASIDs that mask never shrinks. With
 * icache=lazy we also defer it on each hart that is running no process: see lazy.h.
 */
#ifndef RVTLB_ICACHE_H
#define RVTLB_ICACHE_H

#include "hook/hook.h"

enum {
	RVTLB_ICACHE_MM, RVTLB_ICACHE_PTE,
	RVTLB_ICACHE_ALL, RVTLB_ICACHE_PATCH, RVTLB_ICACHE_FILL,
	RVTLB_NR_ICACHE_HOOKS
};

extern struct rvtlb_hook rvtlb_icache_functions[RVTLB_NR_ICACHE_HOOKS];
extern struct rvtlb_hook_set rvtlb_icache_hooks;

#define ICACHE_ORIGINAL(name, id) \
	((typeof(name) *)rvtlb_icache_functions[RVTLB_ICACHE_##id].original)

/* The replacements in kernel_code.c, and its init, which comes before the set is added. */
void rvtlb_flush_icache_all(void);
int rvtlb_patch_text_nosync(void *address, const void *insns, size_t size);
int rvtlb_patch_text_set_nosync(void *address, u8 byte, size_t size);
void rvtlb_kernel_code_init(void);

#endif

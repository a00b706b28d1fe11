/* SPDX-License-Identifier: GPL-2.0-only */
/* A way of sending the kernel's calls to the replacements. hooks.c picks one. */
#ifndef RVTLB_HOOKER_H
#define RVTLB_HOOKER_H

#include "entry.h"
#include "error.h"

struct rvtlb_hooker {
	/* Check and prepare, but patch nothing. The entries' addresses are known. */
	int (*init)(struct rvtlb_error *why);
	void (*exit)(void);	/* optional */
	/* All of @set or none. -ENOTRECOVERABLE if some may be in place for good. */
	int (*arm)(enum rvtlb_hook_set set, struct rvtlb_error *why);
	/* Waits for every task inside a replacement, preempted or not. Fails as above. */
	int (*disarm)(enum rvtlb_hook_set set);
};

extern const struct rvtlb_hooker rvtlb_direct_hooker, rvtlb_callback_hooker, rvtlb_kprobe_hooker;

/* What trampoline.S searches. A row of zeros ends it. */
struct rvtlb_target {
	unsigned long body;
	void *replacement;
};

extern struct rvtlb_target rvtlb_flush_targets[], rvtlb_switch_targets[];
void rvtlb_flush_trampoline(void);
void rvtlb_switch_trampoline(void);

#endif

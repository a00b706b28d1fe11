/* SPDX-License-Identifier: GPL-2.0-only */
/* Getting between the kernel and its entry points. settings.c serialises the calls. */
#ifndef RVTLB_HOOKS_H
#define RVTLB_HOOKS_H

#include "entry.h"
#include "error.h"

int rvtlb_hooks_init(const char *way, struct rvtlb_error *why);
void rvtlb_hooks_exit(void);

int rvtlb_hooks_arm(enum rvtlb_hook_set set, struct rvtlb_error *why);
void rvtlb_hooks_disarm(enum rvtlb_hook_set set);

const char *rvtlb_hooks_way(void);
const char *rvtlb_hook_state(enum rvtlb_entry_id id);

#endif

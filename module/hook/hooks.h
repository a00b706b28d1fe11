/* SPDX-License-Identifier: GPL-2.0-only */
/* Getting between the kernel and its functions. The caller serialises arming and disarming. */
#ifndef RVTLB_HOOKS_H
#define RVTLB_HOOKS_H

#include "base/error.h"
#include "hook/hook.h"

int rvtlb_hooks_init(struct rvtlb_hook_set *const *sets, const char *back_end,
		     struct rvtlb_error *why);
void rvtlb_hooks_exit(void);

int rvtlb_hooks_arm(struct rvtlb_hook_set *set, struct rvtlb_error *why);
void rvtlb_hooks_disarm(struct rvtlb_hook_set *set);

const char *rvtlb_hooks_back_end(const struct rvtlb_hook_set *set);
const char *rvtlb_hook_state(const struct rvtlb_hook_set *set, const struct rvtlb_hook *hook);

#endif

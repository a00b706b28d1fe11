/* SPDX-License-Identifier: GPL-2.0-only */
/* Following what each hart runs, for lazy.h. settings.c serialises the calls. */
#ifndef RVTLB_FOLLOW_H
#define RVTLB_FOLLOW_H

#include "base/error.h"

int rvtlb_follow_start(struct rvtlb_error *why);
void rvtlb_follow_stop(void);
void rvtlb_catch_up_everywhere(void);

bool rvtlb_follow_is_lost(void);

/* The replacement for __switch_to(), which is assembly, and the part of it that is not. */
struct task_struct;
struct task_struct *rvtlb___switch_to(struct task_struct *prev, struct task_struct *next);
void *rvtlb_before_switch_to(struct task_struct *prev, struct task_struct *next);

#endif

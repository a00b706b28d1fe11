/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Following each hart's context switches, so that it publishes what lazy.h needs.
 * The caller serialises starting and stopping.
 */
#ifndef RVTLB_FOLLOW_H
#define RVTLB_FOLLOW_H

#include "base/error.h"
#include "hook/hook.h"

/* One set has switch_mm(). The other has __switch_to(), and is armed if the first is a patch. */
#define RVTLB_NR_SWITCH_HOOKS	2
extern struct rvtlb_hook_set rvtlb_switch_hooks, rvtlb_switch_to_hooks;

/**
 * rvtlb_follow_init() - hand the replacements to those sets
 * @why: the reason for a refusal
 *
 * Context: The module's init, after rvtlb_hooks_init(). Nothing is patched.
 * Return: 0 or an errno.
 */
int rvtlb_follow_init(struct rvtlb_error *why);

/**
 * rvtlb_follow_start() - follow every hart, also those that come online later
 * @why: the reason for a refusal
 *
 * It does nothing if they are followed already, and starts anew if that was lost.
 * The first call makes the tables of pending.h, which stay until the module goes.
 *
 * Context: It sleeps, takes the hotplug lock and may stop the machine.
 * Return: 0, or an errno with no hart followed.
 */
int rvtlb_follow_start(struct rvtlb_error *why);

/**
 * rvtlb_follow_stop() - follow no hart, and take the hooks away
 *
 * Context: It sleeps, takes the hotplug lock and may stop the machine.
 */
void rvtlb_follow_stop(void);

/**
 * rvtlb_follow_is_lost() - whether someone has taken the hook on switch_mm() away
 *
 * Context: Any.
 * Return: true if so. No hart is spared then until rvtlb_follow_start().
 */
bool rvtlb_follow_is_lost(void);

/**
 * rvtlb_catch_up_everywhere() - leave no flush pending on any hart
 *
 * Context: It sleeps. Settings that spare no hart have been published.
 */
void rvtlb_catch_up_everywhere(void);

/* The replacement for __switch_to(), which is in switch_to.S, and the part of it that is C. */
struct task_struct;
struct task_struct *rvtlb___switch_to(struct task_struct *prev, struct task_struct *next);
void *rvtlb_before_switch_to(struct task_struct *prev, struct task_struct *next);

#endif

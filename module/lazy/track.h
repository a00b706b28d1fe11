/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Tracking each hart's context switches, so that the hart publishes what lazy.h needs.
 * The caller serialises starting and stopping.
 */
#ifndef RVTLB_TRACK_H
#define RVTLB_TRACK_H

#include "base/error.h"
#include "hook/hook.h"

/* switch_mm() and __switch_to(). */
#define RVTLB_NR_SWITCH_HOOKS	2
extern struct rvtlb_hook rvtlb_switch_functions[RVTLB_NR_SWITCH_HOOKS];
extern struct rvtlb_hook_set rvtlb_switch_hooks;

/**
 * rvtlb_track_start() - track every hart, including those that come online later
 * @why: the reason for a refusal
 *
 * It does nothing if tracking is already on. The first call allocates the tables of
 * deferred.h, which stay until the module is unloaded.
 *
 * Context: It sleeps, takes the hotplug lock and may stop the machine.
 * Return: 0, or an errno with no hart tracked.
 */
int rvtlb_track_start(struct rvtlb_error *why);

/**
 * rvtlb_track_stop() - stop tracking every hart, and remove the hooks
 *
 * Context: It sleeps, takes the hotplug lock and may stop the machine.
 */
void rvtlb_track_stop(void);

/* Call this before publishing settings that defer flushes. The next function undoes it. */
void rvtlb_allow_deferral(void);

/**
 * rvtlb_run_deferred_everywhere() - make every hart run its deferred flushes
 *
 * Context: It sleeps. The caller has published settings that defer no flush.
 */
void rvtlb_run_deferred_everywhere(void);

/* The replacement for __switch_to(), which is in switch_to.S, and what that calls. */
struct task_struct;
struct task_struct *rvtlb___switch_to(struct task_struct *prev, struct task_struct *next);
void rvtlb_before_switch_to(struct task_struct *prev, struct task_struct *next);

#endif

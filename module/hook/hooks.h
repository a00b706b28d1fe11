/* SPDX-License-Identifier: GPL-2.0-only */
/* Getting between the kernel and its functions. The caller serialises arming and disarming. */
#ifndef RVTLB_HOOKS_H
#define RVTLB_HOOKS_H

#include "base/error.h"
#include "hook/hook.h"

/**
 * rvtlb_hooks_init() - see that this kernel can be hooked as the user asks
 * @back_end: the hooks parameter
 * @why: the reason for a refusal
 *
 * Context: The module's init, after rvtlb_machine_init(). Nothing is patched.
 * Return: 0 or an errno.
 */
int rvtlb_hooks_init(const char *back_end, struct rvtlb_error *why);

/**
 * rvtlb_hooks_add() - make a set ready to be armed
 * @set: one of at most RVTLB_MAX_SETS, which have RVTLB_MAX_HOOKS hooks between them.
 *	One of them is removable.
 * @why: the reason for a refusal
 *
 * Context: The module's init, after rvtlb_hooks_init(). Nothing is patched.
 * Return: 0 or an errno.
 */
int rvtlb_hooks_add(struct rvtlb_hook_set *set, struct rvtlb_error *why);

/**
 * rvtlb_can_patch() - whether the kernel has a function, and its start can be displaced
 * @name: the function's
 *
 * It is for a hook that the module can do without, and that must not fail the rest of its set.
 *
 * Context: The module's init, once it is known whether text can be patched.
 * Return: true if so.
 */
bool rvtlb_can_patch(const char *name);

/**
 * rvtlb_hooks_exit() - free what the back ends have kept, once every set is disarmed
 *
 * Context: It sleeps, and for ever if a set is stuck.
 */
void rvtlb_hooks_exit(void);

/**
 * rvtlb_hooks_arm() - hook all of a set or none, unless it is hooked already
 * @set: the set
 * @why: the reason for a refusal; of several back ends, the cheapest one's
 *
 * With hooks=auto, what one back end refuses is tried with the next.
 *
 * Context: It sleeps, and may stop the machine.
 * Return: 0, or an errno with none hooked, unless the set got stuck.
 */
int rvtlb_hooks_arm(struct rvtlb_hook_set *set, struct rvtlb_error *why);

/**
 * rvtlb_hooks_disarm() - unhook a set, if it is hooked
 * @set: the set
 *
 * Unless it gets stuck, no task is left inside a replacement, not even a preempted one.
 *
 * Context: It sleeps, for as long as a task or a kprobe is in the way, and may
 * stop the machine.
 */
void rvtlb_hooks_disarm(struct rvtlb_hook_set *set);

/**
 * rvtlb_hooks_back_end() - the back end of a set, for "info"
 * @set: the set
 *
 * Context: Any. It needs no lock.
 * Return: The name of the one that armed it last, or that will be tried first.
 */
const char *rvtlb_hooks_back_end(const struct rvtlb_hook_set *set);

/**
 * rvtlb_hook_state() - the state of one hook, for "info"
 * @set: its set
 * @hook: the hook
 *
 * Context: Any. It needs no lock.
 * Return: "absent", "unhooked", "hooked" or "stuck".
 */
const char *rvtlb_hook_state(const struct rvtlb_hook_set *set, const struct rvtlb_hook *hook);

#endif

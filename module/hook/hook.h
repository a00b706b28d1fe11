/* SPDX-License-Identifier: GPL-2.0-only */
/* A function of the kernel's, and what is to run in its place. */
#ifndef RVTLB_HOOK_H
#define RVTLB_HOOK_H

/* For before.S, which finds a hook in an array and reads its first word. */
#define RVTLB_HOOK_SIZE	72

#ifndef __ASSEMBLY__

#include <linux/build_bug.h>
#include <linux/types.h>
#include <rvtlb/rules.h>

#include "base/symbols.h"

/**
 * struct rvtlb_hook - one function
 * @original: what the replacement calls to have the kernel's code run, once armed
 * @name: the kernel's name for it
 * @reaped_callers: a task that is on no list any more may be preempted inside it
 * @replacement: of the same type, and it never sleeps; NULL to leave the function alone
 * @site: the instruction that leads to the replacement, once armed
 * @site_bits: the first half of that instruction
 * @index: its number among all hooks, by which a back end finds what it keeps for it
 * @address: of the function
 * @body: the function's own instructions, past any ftrace site
 *
 * Its owner gives the name, @reaped_callers and the replacement. Only hook.c writes the rest.
 */
struct rvtlb_hook {
	void *original;
	const char *name;
	bool reaped_callers;
	void *replacement;
	const u16 *site;
	u16 site_bits;
	unsigned int index;
	unsigned long address;
	struct rvtlb_extent body;
};

static_assert(sizeof(struct rvtlb_hook) == RVTLB_HOOK_SIZE);
static_assert(offsetof(struct rvtlb_hook, original) == 0);

/* A set is stuck if ftrace has shut down under it. Its hooks stay, and call the originals. */
enum rvtlb_hook_state { RVTLB_UNHOOKED, RVTLB_HOOKED, RVTLB_STUCK };

/**
 * struct rvtlb_hook_set - functions that are hooked together, and by one back end
 * @hooks: the functions
 * @count: of @hooks
 * @removable: nothing is lost if a hook goes, so any back end will do. Other sets are patched,
 *	since nobody else can take a text patch away.
 * @index: its number among the sets
 * @state: whether they are hooked
 * @back_end: the one that has armed them last, or that will be tried first
 *
 * Only hooks.c writes the last three.
 */
struct rvtlb_hook_set {
	struct rvtlb_hook *hooks;
	unsigned int count;
	bool removable;
	unsigned int index;
	enum rvtlb_hook_state state;
	enum rvtlb_back_end_id back_end;
};

/* Each hook of @set that has a replacement. */
#define for_each_hook(hook, set)							\
	for ((hook) = (set)->hooks; (hook) < (set)->hooks + (set)->count; (hook)++)	\
		if ((hook)->replacement)

/* The row of a hook that sends the kernel's @function to @to, if @present. */
#define RVTLB_HOOK_IF(present, function, to) \
	{ .name = function, .replacement = (present) ? to : NULL }
#define RVTLB_HOOK(function, to)	RVTLB_HOOK_IF(true, #function, to)

#define RVTLB_HOOK_SET(table, ...)	{ .hooks = table, .count = ARRAY_SIZE(table), __VA_ARGS__ }

/**
 * rvtlb_hook_set_find() - find a set's functions in the kernel
 * @set: its hooks have only their names and replacements so far
 * @why: the reason for a refusal
 *
 * Context: The module's init.
 * Return: 0, or -EOPNOTSUPP if a function is missing.
 */
int rvtlb_hook_set_find(struct rvtlb_hook_set *set, struct rvtlb_error *why);

/**
 * rvtlb_hook_provide_original() - say how the kernel's own code is to be called
 * @hook: the hook
 * @original: the address to call
 *
 * Context: A back end, before any hook of the set leads to its replacement.
 */
void rvtlb_hook_provide_original(struct rvtlb_hook *hook, unsigned long original);

/**
 * rvtlb_hook_watch() - say how to see that someone has taken a hook away
 * @hook: the hook
 * @site: the instruction that leads to the replacement; 0 if nobody else can remove it
 * @bits: the first half of that instruction, while the hook is in place
 *
 * Context: A back end, while it arms the set.
 */
void rvtlb_hook_watch(struct rvtlb_hook *hook, unsigned long site, u16 bits);

/**
 * rvtlb_hook_leave_out() - leave one function of a set to the kernel
 * @hook: the hook, which then counts as gone
 *
 * Context: A back end, while it arms the set.
 */
void rvtlb_hook_leave_out(struct rvtlb_hook *hook);

/**
 * rvtlb_hook_is_gone() - whether someone has taken an armed hook away
 * @hook: the hook
 *
 * We cannot veto a write of 0 to debugfs's kprobes/enabled, which disarms every
 * kprobe. And 6.12 lets a kprobe sit on the call in an ftrace site: if it was there
 * before us, it puts a nop back when it goes. Both stop the machine to do so.
 *
 * Context: Any.
 * Return: true if the kernel's own function runs in place of the replacement.
 */
static inline bool rvtlb_hook_is_gone(const struct rvtlb_hook *hook)
{
	return *hook->site != hook->site_bits;
}

/**
 * rvtlb_hook_is_kprobe() - whether an armed hook is a kprobe
 * @hook: the hook
 *
 * Context: Any.
 * Return: true if so. Such a hook can also come back, so it may have been gone unseen.
 */
static inline bool rvtlb_hook_is_kprobe(const struct rvtlb_hook *hook)
{
	return (unsigned long)hook->site == hook->body.start;
}

#endif
#endif

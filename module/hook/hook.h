/* SPDX-License-Identifier: GPL-2.0-only */
/* A function of the kernel's, and what is to run in its place. */
#ifndef RVTLB_HOOK_H
#define RVTLB_HOOK_H

#include <linux/types.h>

#include "base/symbols.h"

/**
 * struct rvtlb_hook - one function
 * @name: the kernel's name for it
 * @replacement: of the same type, and it never sleeps; NULL to leave the function alone
 * @original: what the replacement calls to have the kernel's code run, once armed
 * @site: the instruction that leads to the replacement, once armed
 * @site_bits: the first half of that instruction
 * @index: its number among all hooks, by which a back end finds what it keeps for it
 * @address: of the function
 * @body: the function's own instructions, past any ftrace site
 */
struct rvtlb_hook {
	const char *name;
	void *replacement;
	void *original;
	const u16 *site;
	u16 site_bits;
	unsigned int index;
	unsigned long address;
	struct rvtlb_extent body;
};

enum rvtlb_hook_state { RVTLB_UNHOOKED, RVTLB_HOOKED, RVTLB_STUCK };

/**
 * struct rvtlb_hook_set - functions that are hooked together, and by one back end
 * @hooks: the functions
 * @count: of @hooks
 * @needs_patch: no other back end can hook one of them
 * @index: its number among the sets
 * @state: whether they are hooked
 * @back_end: the one that has armed them last, or that will be tried first
 */
struct rvtlb_hook_set {
	struct rvtlb_hook *hooks;
	unsigned int count;
	bool needs_patch;
	unsigned int index;
	enum rvtlb_hook_state state;
	const struct rvtlb_back_end *back_end;
};

#define for_each_hook(hook, set)							\
	for ((hook) = (set)->hooks; (hook) < (set)->hooks + (set)->count; (hook)++)	\
		if ((hook)->replacement)

/*
 * Nothing can veto a 0 in debugfs's kprobes/enabled, which takes every kprobe
 * away. And 6.12 lets a kprobe sit on the call in an ftrace site: one that was
 * there first puts a nop back when it goes. Either stops the machine.
 */
static inline bool rvtlb_hook_is_gone(const struct rvtlb_hook *hook)
{
	return *hook->site != hook->site_bits;
}

/* Such a hook can also come back, so that it may have been gone without our seeing it. */
static inline bool rvtlb_hook_is_kprobe(const struct rvtlb_hook *hook)
{
	return (unsigned long)hook->site == hook->body.start;
}

/* For a hook that nobody else can take away. */
static inline void rvtlb_hook_stays(struct rvtlb_hook *hook)
{
	hook->site = &hook->site_bits;
}

#endif

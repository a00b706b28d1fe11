/* SPDX-License-Identifier: GPL-2.0-only */
/* A jump from a function of the kernel's into the module. The caller serialises all calls. */
#ifndef RVTLB_JUMP_H
#define RVTLB_JUMP_H

#include <linux/kprobes.h>

#include "base/error.h"
#include "base/symbols.h"
#include "text/move.h"

/* The most that go in or come out together, and the most bytes that one writes over. */
#define RVTLB_MAX_JUMPS		42
#define RVTLB_MAX_SITE		32

/**
 * struct rvtlb_jump - a jump, and what it takes to remove it
 * @code: the function that it is in
 * @site: the bytes that it writes over
 * @insns: what it writes there
 * @saved: what was there
 * @veneer: where the far jump stands, if @code has room only for a short one to that
 * @veneer_insns: what is written there, from one instruction before it
 * @no_kprobes: on the kprobes blacklist for as long as the jump is there
 */
struct rvtlb_jump {
	struct rvtlb_extent code, site;
	u32 insns[RVTLB_MAX_SITE / sizeof(u32)];
	u8 saved[RVTLB_MAX_SITE];
	unsigned long veneer;
	u32 veneer_insns[1 + RVTLB_JUMP_SIZE / sizeof(u32)];
	struct kprobe_blacklist_entry no_kprobes;
};

/* How many bytes a jump over the start of @function writes. */
static inline size_t rvtlb_jump_size(struct rvtlb_extent function)
{
	return function.size < RVTLB_JUMP_SIZE ? RVTLB_SHORT_JUMP_SIZE : RVTLB_JUMP_SIZE;
}

/**
 * rvtlb_jump_aim() - make a jump over the start of its function, which destroys t1
 * @jump: with its code set
 * @target: where it is to lead
 * @why: the reason for a refusal
 *
 * Context: The @prepare of rvtlb_jumps_insert().
 * Return: 0 or -EOPNOTSUPP.
 */
int rvtlb_jump_aim(struct rvtlb_jump *jump, void *target, struct rvtlb_error *why);

/* Look up what keeps kprobes away, in the module's init. Returns whether their lock was found. */
bool rvtlb_jumps_init(void);

/**
 * rvtlb_jumps_insert() - write some jumps, all or none
 * @jumps: each with its code set; they have to stay until they are removed
 * @count: of @jumps, at most RVTLB_MAX_JUMPS
 * @prepare: is to see that a jump can stand in its code, and to set its site and
 *	instructions; it is called when no kprobe is in that code, under the kprobes'
 *	mutex, so it must not register one
 * @why: the reason for a refusal
 *
 * Context: It takes the kprobes' mutex and the hotplug lock, and stops the machine.
 * rvtlb_jump_unsupported() has returned NULL.
 * Return: 0 or an errno.
 */
int rvtlb_jumps_insert(struct rvtlb_jump *jumps, unsigned int count,
		       int (*prepare)(struct rvtlb_jump *jump, struct rvtlb_error *why),
		       struct rvtlb_error *why);

/**
 * rvtlb_jumps_remove() - put the text back as it was
 * @jumps: as they were inserted; they may be used again after an RCU grace period
 * @count: of @jumps
 *
 * Afterwards no hart is at their targets, but a preempted task may be.
 *
 * Context: As for rvtlb_jumps_insert(). It sleeps for as long as a task or a kprobe
 * is in the way.
 */
void rvtlb_jumps_remove(struct rvtlb_jump *jumps, unsigned int count);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* A jump over the start of a function of the kernel's. The caller serialises all calls. */
#ifndef RVTLB_JUMP_H
#define RVTLB_JUMP_H

#include <linux/kprobes.h>

#include "base/error.h"
#include "base/symbols.h"
#include "text/move.h"

/* The most that go in or come out together. */
#define RVTLB_MAX_JUMPS		16

/**
 * struct rvtlb_jump - a jump, and what it takes to remove it
 * @code: the function, from where the jump stands to its end
 * @target: where it leads, with t1 destroyed
 * @insns: the jump
 * @saved: the bytes under it
 * @veneer: where the far jump stands, if @code has room only for a short one to that
 * @veneer_insns: what is written there, from one instruction before it
 * @no_kprobes: on the kprobes blacklist for as long as the jump is there
 */
struct rvtlb_jump {
	struct rvtlb_extent code;
	void *target;
	u32 insns[RVTLB_JUMP_SIZE / sizeof(u32)];
	u8 saved[RVTLB_JUMP_SIZE];
	unsigned long veneer;
	u32 veneer_insns[1 + RVTLB_JUMP_SIZE / sizeof(u32)];
	struct kprobe_blacklist_entry no_kprobes;
};

/* How many bytes of its code it covers. */
static inline size_t rvtlb_jump_size(const struct rvtlb_jump *jump)
{
	return jump->code.size < RVTLB_JUMP_SIZE ? RVTLB_SHORT_JUMP_SIZE : RVTLB_JUMP_SIZE;
}

void rvtlb_jumps_init(void);
const char *rvtlb_jumps_obstacle(void);

int rvtlb_jumps_insert(struct rvtlb_jump *jumps, unsigned int count,
		       int (*prepare)(struct rvtlb_jump *jump, struct rvtlb_error *why),
		       struct rvtlb_error *why);
void rvtlb_jumps_remove(struct rvtlb_jump *jumps, unsigned int count);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* A jump over the start of a function of the kernel's. */
#ifndef RVTLB_JUMP_H
#define RVTLB_JUMP_H

#include <linux/kprobes.h>

#include "error.h"
#include "symbols.h"
#include "text/move.h"

/* The most that go in or come out together. */
#define RVTLB_MAX_JUMPS		16

/**
 * struct rvtlb_jump - a jump, and what it takes to remove it
 * @code: the function, from where the jump stands to its end
 * @target: where it leads, with t1 destroyed
 * @saved: the bytes under it
 * @no_kprobes: on the kprobes blacklist for as long as the jump is there
 */
struct rvtlb_jump {
	struct rvtlb_extent code;
	void *target;
	u8 saved[RVTLB_JUMP_SIZE];
	struct kprobe_blacklist_entry no_kprobes;
};

void rvtlb_jumps_init(void);
const char *rvtlb_jumps_obstacle(void);

int rvtlb_jumps_insert(struct rvtlb_jump *jumps, unsigned int count,
		       int (*prepare)(struct rvtlb_jump *jump, struct rvtlb_error *why),
		       struct rvtlb_error *why);
void rvtlb_jumps_remove(struct rvtlb_jump *jumps, unsigned int count);

#endif

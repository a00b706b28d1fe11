/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A loop of fences that the compiler has inlined into a fault handler, and the stub
 * that runs in its place. Pure.
 */
#ifndef RVTLB_LOOP_H
#define RVTLB_LOOP_H

#define RVTLB_MAX_LOOPS		6
#define RVTLB_MAX_LOOP_SIZE	32
#define RVTLB_STUB_SIZE		192

/* The stub's frame. */
#define RVTLB_STUB_SCRATCH	0
#define RVTLB_STUB_FIRST	8	/* the address that the loop would fence first */
#define RVTLB_STUB_LAST		16
#define RVTLB_STUB_RA		24
#define RVTLB_STUB_FRAME	32

#ifndef __ASSEMBLY__

#include "base/error.h"
#include "text/move.h"

/**
 * struct rvtlb_loop - a loop that can be taken over
 * @offset: of its first instruction in the function
 * @size: up to the end of its branch
 * @scratch: a register for the jumps; if it can be had, one that it writes before it reads it
 * @spills: there is no such register, so @scratch has to be saved
 */
struct rvtlb_loop {
	size_t offset, size;
	unsigned int scratch;
	bool spills;
};

/**
 * rvtlb_loops_find() - find the loops of fences in a function
 * @function: all of it
 * @loops: the result
 * @room: how many fit into @loops
 * @why: what is wrong with one
 *
 * A fence that is in no loop is left alone. One of those mends a spurious fault.
 *
 * Return: How many can be taken over, or -EOPNOTSUPP if one is not understood or all are too short.
 */
int rvtlb_loops_find(const struct rvtlb_code *function, struct rvtlb_loop *loops,
		     unsigned int room, struct rvtlb_error *why);

/**
 * struct rvtlb_stub - what takes a loop over
 * @address: where @text is to run; the caller sets this
 * @fence_range: is called for two pages or more, with the frame above at sp, and keeps
 *	every register but ra; the caller sets this
 * @text: the stub
 * @size: of @text, in bytes
 * @patch: what goes over all of the loop
 */
struct rvtlb_stub {
	unsigned long address, fence_range;
	u16 text[RVTLB_STUB_SIZE / 2];
	size_t size;
	u16 patch[RVTLB_MAX_LOOP_SIZE / 2];
};

/**
 * rvtlb_loop_replace() - make the stub for a loop
 * @stub: the result
 * @function: as given to rvtlb_loops_find()
 * @loop: one of those that it has found
 *
 * Return: false if the stub is out of the loop's range.
 */
bool rvtlb_loop_replace(struct rvtlb_stub *stub, const struct rvtlb_code *function,
			const struct rvtlb_loop *loop);

#endif
#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Moving the first instructions of a function, so that it can still be called
 * once something else has been written over them. Pure.
 */
#ifndef RVTLB_MOVE_H
#define RVTLB_MOVE_H

#define RVTLB_JUMP_SIZE		8	/* auipc and jalr */
#define RVTLB_SHORT_JUMP_SIZE	4	/* jal */
#define RVTLB_DISPLACED_SIZE	64	/* four branches of 12 bytes, a jump, and some slack */

#ifndef __ASSEMBLY__

#include <linux/types.h>

#include "base/error.h"

/**
 * struct rvtlb_code - instructions, from the start of a function
 * @text: where they can be read
 * @size: how many bytes can
 * @address: where they run
 */
struct rvtlb_code {
	const u16 *text;
	size_t size;
	unsigned long address;
};

/**
 * struct rvtlb_displaced - the first instructions of a function, rewritten to run elsewhere
 * @address: where it is to run; the caller sets this
 * @text: the displaced instructions, and a jump to the one that follows them
 * @size: of @text, in bytes
 * @displaced: how many bytes of the function that is
 */
struct rvtlb_displaced {
	unsigned long address;
	u16 text[RVTLB_DISPLACED_SIZE / 2];
	size_t size, displaced;
};

/**
 * rvtlb_move() - make a copy of the start of a function that works elsewhere
 * @copy: the result, with its address set
 * @code: the function
 * @cover: how many bytes will be overwritten, at most RVTLB_JUMP_SIZE
 * @why: the reason for a refusal
 *
 * Calling the copy is like calling the function, if rvtlb_check_branches() agrees.
 *
 * Return: 0 or -EOPNOTSUPP.
 */
int rvtlb_move(struct rvtlb_displaced *copy, const struct rvtlb_code *code, size_t cover,
	       struct rvtlb_error *why);

/**
 * rvtlb_check_branches() - see that only a call leads to the start of a function
 * @code: all of the function
 * @displaced: how many bytes at its start will be gone
 * @why: the reason for a refusal
 *
 * Return: 0 or -EOPNOTSUPP.
 */
int rvtlb_check_branches(const struct rvtlb_code *code, size_t displaced, struct rvtlb_error *why);

/**
 * rvtlb_encode_jump() - make a jump with a range of 2 GiB in either direction
 * @insns: the result
 * @from: where it is to stand
 * @to: where it is to lead
 * @scratch: the register that it may destroy
 *
 * Return: false if that is too far.
 */
bool rvtlb_encode_jump(u32 insns[2], unsigned long from, unsigned long to, unsigned int scratch);

/**
 * rvtlb_encode_short_jump() - make a jump of one instruction, with a range of 1 MiB
 * @insn: the result
 * @from: where it is to stand
 * @to: where it is to lead
 *
 * Return: false if that is too far.
 */
bool rvtlb_encode_short_jump(u32 *insn, unsigned long from, unsigned long to);

#endif
#endif

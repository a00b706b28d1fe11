/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A decoder for as much of RV64 as we need. It fully understands the instructions
 * that a loop of fences is made of, and those that depend on their own address.
 * Of any other it tells only whether it is known to work at any address. Pure.
 */
#ifndef RVTLB_DECODE_H
#define RVTLB_DECODE_H

#include <linux/types.h>

enum rvtlb_op {
	RVTLB_OP_OTHER,				/* nothing is known of it */
	RVTLB_OP_PLAIN,				/* only that it does the same anywhere */
	/* rd = rs1 OP (rs2 + imm): an instruction has x0 for the one, or 0 for the other. */
	RVTLB_OP_ADD, RVTLB_OP_SUB, RVTLB_OP_SLL, RVTLB_OP_SRL, RVTLB_OP_AND,
	RVTLB_OP_LOAD, RVTLB_OP_STORE,		/* eight bytes at rs1 + imm */
	RVTLB_OP_LOAD_PART,			/* two or four */
	RVTLB_OP_BEQ, RVTLB_OP_BNE,		/* a jump is "beq x0, x0" */
	RVTLB_OP_BRANCH,			/* on any other condition */
	RVTLB_OP_JR, RVTLB_OP_CALL,		/* to rs1 + imm; a call with x0, to pc + imm */
	RVTLB_OP_AUIPC,
	RVTLB_OP_FENCE,				/* sfence.vma or sinval.vma */
	RVTLB_OP_BRACKET,			/* sfence.w.inval or sfence.inval.ir */
	RVTLB_OP_BREAK,
};

enum { RVTLB_X0, RVTLB_RA, RVTLB_SP, RVTLB_GP, RVTLB_T1 = 6, RVTLB_A0 = 10, RVTLB_NR_REGS = 32 };

/**
 * struct rvtlb_insn - one instruction, whether it was compressed or not
 * @op: what it does
 * @length: in bytes
 * @rd: the register that it writes, or x0
 * @rs1: the first that it reads, or x0
 * @rs2: the second, or x0
 * @imm: its immediate operand, or 0
 * @condition: of a branch, as its funct3 field has it
 * @word: its result is cut to 32 bits
 */
struct rvtlb_insn {
	enum rvtlb_op op;
	unsigned int length;
	unsigned int rd, rs1, rs2;
	long imm;
	unsigned int condition;
	bool word;
};

/**
 * rvtlb_decode() - take an instruction apart
 * @code: where it is
 * @left: how many bytes may be read there
 *
 * Context: Any.
 * Return: The instruction; RVTLB_OP_OTHER if it is unknown, or longer than @left.
 */
struct rvtlb_insn rvtlb_decode(const u16 *code, size_t left);

/**
 * rvtlb_find_target() - where a branch, jump or call leads
 * @insn: the instruction
 * @last: the one before it, which may be an auipc that sets its base register
 * @pc: the address of @insn
 * @target: receives the address
 *
 * Context: Any.
 * Return: false if the two instructions alone do not tell.
 */
bool rvtlb_find_target(const struct rvtlb_insn *insn, const struct rvtlb_insn *last,
		       unsigned long pc, unsigned long *target);

#endif

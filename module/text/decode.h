/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * RV64 instructions: in full those that a loop of fences is made of, and those
 * that depend on their address. Of the rest, only whether they are known not to.
 * Pure.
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

struct rvtlb_insn {
	enum rvtlb_op op;
	unsigned int length;	/* in bytes */
	unsigned int rd, rs1, rs2;
	long imm;
	unsigned int condition;	/* of a branch, as its funct3 has it */
	bool word;		/* the result is cut to 32 bits */
};

/* The instruction at @code, of which @left bytes may be read. */
struct rvtlb_insn rvtlb_decode(const u16 *code, size_t left);

/*
 * Where the branch, jump or call at @pc leads, if the code says so: by itself, or
 * together with an auipc that is the @last instruction before it.
 */
bool rvtlb_find_target(const struct rvtlb_insn *insn, const struct rvtlb_insn *last,
		       unsigned long pc, unsigned long *target);

#endif

// SPDX-License-Identifier: GPL-2.0-only

#include <linux/bitops.h>

#include "text/decode.h"

#define BITS(high, low)	((bits >> (low)) & ((1U << ((high) - (low) + 1)) - 1))

static struct rvtlb_insn insn(enum rvtlb_op op, unsigned int rd, unsigned int rs1,
			      unsigned int rs2, long imm)
{
	return (struct rvtlb_insn) { .op = op, .rd = rd, .rs1 = rs1, .rs2 = rs2, .imm = imm };
}

static struct rvtlb_insn word(struct rvtlb_insn wide)
{
	wide.word = true;
	return wide;
}

static struct rvtlb_insn branch(unsigned int condition, unsigned int rs1, unsigned int rs2,
				long imm)
{
	struct rvtlb_insn decoded = insn(condition > 1 ? RVTLB_OP_BRANCH : RVTLB_OP_BEQ + condition,
					 0, rs1, rs2, imm);

	decoded.condition = condition;
	return decoded;
}

static const struct rvtlb_insn other = { .op = RVTLB_OP_OTHER };

static struct rvtlb_insn decode_arithmetic(u32 bits)
{
	unsigned int rd = BITS(11, 7), rs1 = BITS(19, 15), rs2 = BITS(24, 20);
	unsigned int funct3 = BITS(14, 12), funct7 = BITS(31, 25);
	bool is_word = BITS(3, 3), has_rs2 = BITS(5, 5);
	long imm = sign_extend64(BITS(31, 20), 11);

	if (has_rs2 && funct3 == 0 && (funct7 == 0 || funct7 == 0x20))
		return insn(funct7 ? RVTLB_OP_SUB : RVTLB_OP_ADD, rd, rs1, rs2, 0);
	if (has_rs2)
		return funct3 == 7 && !funct7 && !is_word ? insn(RVTLB_OP_AND, rd, rs1, rs2,
								 0) : other;
	if (funct3 == 0)
		return insn(RVTLB_OP_ADD, rd, rs1, 0, imm);
	if (funct3 == 1 && imm >= 0 && imm < (is_word ? 32 : 64))
		return insn(RVTLB_OP_SLL, rd, rs1, 0, imm);
	if (funct3 == 5 && imm >= 0 && imm < 64 && !is_word)
		return insn(RVTLB_OP_SRL, rd, rs1, 0, imm);
	return other;
}

static struct rvtlb_insn decode_system(u32 bits)
{
	if (bits == 0x00100073)
		return insn(RVTLB_OP_BREAK, 0, 0, 0, 0);
	if (bits == 0x18000073 || bits == 0x18100073)
		return insn(RVTLB_OP_BRACKET, 0, 0, 0, 0);
	if (!BITS(14, 7) && (BITS(31, 25) == 0x09 || BITS(31, 25) == 0x0b))
		return insn(RVTLB_OP_FENCE, 0, BITS(19, 15), BITS(24, 20), 0);
	return other;
}

static struct rvtlb_insn decode_full(u32 bits)
{
	unsigned int rd = BITS(11, 7), rs1 = BITS(19, 15), rs2 = BITS(24, 20);
	unsigned int funct3 = BITS(14, 12);
	long imm = sign_extend64(BITS(31, 20), 11);

	switch (BITS(6, 0)) {
	case 0x13:
	case 0x33:
		return decode_arithmetic(bits);
	case 0x1b:
	case 0x3b:
		return word(decode_arithmetic(bits));
	case 0x37:
	case 0x17:
		return insn(BITS(5, 5) ? RVTLB_OP_ADD : RVTLB_OP_AUIPC, rd, 0, 0,
			    sign_extend64(bits & ~0xfff, 31));
	case 0x03:
		return insn(funct3 == 3 ? RVTLB_OP_LOAD : RVTLB_OP_LOAD_PART, rd, rs1, 0, imm);
	case 0x23:
		imm = sign_extend64(BITS(31, 25) << 5 | rd, 11);
		return funct3 == 3 ? insn(RVTLB_OP_STORE, 0, rs1, rs2, imm) : other;
	case 0x63:
		imm = sign_extend64(BITS(31, 31) << 12 | BITS(7, 7) << 11 | BITS(30, 25) << 5 |
				    BITS(11, 8) << 1, 12);
		return funct3 == 2 || funct3 == 3 ? other : branch(funct3, rs1, rs2, imm);
	case 0x6f:
		imm = sign_extend64(BITS(31, 31) << 20 | BITS(19, 12) << 12 | BITS(20, 20) << 11 |
				    BITS(30, 21) << 1, 20);
		return insn(rd ? RVTLB_OP_CALL : RVTLB_OP_BEQ, rd, 0, 0, imm);
	case 0x67:
		if (funct3 || !rs1)
			return other;
		return insn(rd ? RVTLB_OP_CALL : RVTLB_OP_JR, rd, rs1, 0, imm);
	case 0x73:
		return decode_system(bits);
	}
	return other;
}

/* Shifts right and the operations on two registers, which are among x8 to x15. */
static struct rvtlb_insn decode_short_arithmetic(u32 bits)
{
	unsigned int rd = 8 + BITS(9, 7), rs2 = 8 + BITS(4, 2);

	if (BITS(11, 10) == 0)
		return insn(RVTLB_OP_SRL, rd, rd, 0, BITS(12, 12) << 5 | BITS(6, 2));

	switch (BITS(12, 10) << 2 | BITS(6, 5)) {
	case 0x0c:
		return insn(RVTLB_OP_SUB, rd, rd, rs2, 0);
	case 0x0f:
		return insn(RVTLB_OP_AND, rd, rd, rs2, 0);
	case 0x1c:
		return word(insn(RVTLB_OP_SUB, rd, rd, rs2, 0));
	case 0x1d:
		return word(insn(RVTLB_OP_ADD, rd, rd, rs2, 0));
	}
	return other;
}

/* The cases are in octal: the quadrant, then funct3. */
static struct rvtlb_insn decode_compressed(u32 bits)
{
	unsigned int rd = BITS(11, 7), rs2 = BITS(6, 2), rs1_short = 8 + BITS(9, 7);
	long imm = sign_extend64(BITS(12, 12) << 5 | rs2, 5);

	switch (BITS(1, 0) << 3 | BITS(15, 13)) {
	case 000:
		imm = BITS(10, 7) << 6 | BITS(12, 11) << 4 | BITS(5, 5) << 3 | BITS(6, 6) << 2;
		return imm ? insn(RVTLB_OP_ADD, 8 + BITS(4, 2), RVTLB_SP, 0, imm) : other;
	case 003:
		return insn(RVTLB_OP_LOAD, 8 + BITS(4, 2), rs1_short, 0,
			    BITS(6, 5) << 6 | BITS(12, 10) << 3);
	case 010:
		return insn(RVTLB_OP_ADD, rd, rd, 0, imm);
	case 011:
		return rd ? word(insn(RVTLB_OP_ADD, rd, rd, 0, imm)) : other;
	case 012:
		return insn(RVTLB_OP_ADD, rd, 0, 0, imm);
	case 013:
		if (!imm)
			return other;
		if (rd != RVTLB_SP)
			return insn(RVTLB_OP_ADD, rd, 0, 0, imm * 4096);
		imm = sign_extend64(BITS(12, 12) << 9 | BITS(4, 3) << 7 | BITS(5, 5) << 6 |
				    BITS(2, 2) << 5 | BITS(6, 6) << 4, 9);
		return insn(RVTLB_OP_ADD, rd, rd, 0, imm);
	case 014:
		return decode_short_arithmetic(bits);
	case 015:
		imm = sign_extend64(BITS(12, 12) << 11 | BITS(8, 8) << 10 | BITS(10, 9) << 8 |
				    BITS(6, 6) << 7 | BITS(7, 7) << 6 | BITS(2, 2) << 5 |
				    BITS(11, 11) << 4 | BITS(5, 3) << 1, 11);
		return insn(RVTLB_OP_BEQ, 0, 0, 0, imm);
	case 016:
	case 017:
		imm = sign_extend64(BITS(12, 12) << 8 | BITS(6, 5) << 6 | BITS(2, 2) << 5 |
				    BITS(11, 10) << 3 | BITS(4, 3) << 1, 8);
		return branch(BITS(13, 13), rs1_short, 0, imm);
	case 020:
		return insn(RVTLB_OP_SLL, rd, rd, 0, imm & 63);
	case 023:
		imm = BITS(4, 2) << 6 | BITS(12, 12) << 5 | BITS(6, 5) << 3;
		return rd ? insn(RVTLB_OP_LOAD, rd, RVTLB_SP, 0, imm) : other;
	case 024:
		if (rs2)
			return insn(RVTLB_OP_ADD, rd, BITS(12, 12) ? rd : 0, rs2, 0);
		if (BITS(12, 12))
			return rd ? insn(RVTLB_OP_CALL, RVTLB_RA, rd, 0, 0) :
				    insn(RVTLB_OP_BREAK, 0, 0, 0, 0);
		return rd ? insn(RVTLB_OP_JR, 0, rd, 0, 0) : other;
	case 027:
		return insn(RVTLB_OP_STORE, 0, RVTLB_SP, rs2, BITS(9, 7) << 6 | BITS(12, 10) << 3);
	}
	return other;
}

/*
 * The standard integer instructions, by their opcodes, which later extensions
 * such as Zba and Zcb share. A vendor's own opcodes may do anything, and so may
 * those of the compressed floating-point stores, which Zcmp uses for jumps.
 */
static bool is_plain(u32 bits)
{
	switch (BITS(1, 0) == 3 ? 0 : BITS(1, 0) << 3 | BITS(15, 13)) {
	case 002:
	case 004:
	case 006:
	case 007:
	case 014:
	case 022:
	case 026:
		return true;
	}

	switch (BITS(6, 0)) {
	case 0x0f:
	case 0x13:
	case 0x1b:
	case 0x23:
	case 0x33:
	case 0x3b:
		return true;
	case 0x2f:
		/* With a jump between them, an sc may fail after its lr for ever. */
		return BITS(31, 28) != 1;
	case 0x73:
		/* Only the CSR instructions. */
		return BITS(13, 12);
	}
	return false;
}

struct rvtlb_insn rvtlb_decode(const u16 *code, size_t left)
{
	unsigned int length = left >= 2 && (code[0] & 3) != 3 ? 2 : 4;
	struct rvtlb_insn decoded = other;

	if (length <= left) {
		u32 bits = length == 2 ? code[0] : code[0] | (u32)code[1] << 16;

		decoded = length == 2 ? decode_compressed(bits) : decode_full(bits);
		if (decoded.op == RVTLB_OP_OTHER && is_plain(bits))
			decoded.op = RVTLB_OP_PLAIN;
	}
	decoded.length = length;
	return decoded;
}

bool rvtlb_find_target(const struct rvtlb_insn *insn, const struct rvtlb_insn *last,
		       unsigned long pc, unsigned long *target)
{
	*target = pc + insn->imm;
	if (insn->op < RVTLB_OP_BEQ || insn->op > RVTLB_OP_CALL)
		return false;
	if (insn->op <= RVTLB_OP_BRANCH || !insn->rs1)
		return true;

	*target += last->imm - last->length;
	return last->op == RVTLB_OP_AUIPC && last->rd == insn->rs1;
}

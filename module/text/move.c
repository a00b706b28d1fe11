// SPDX-License-Identifier: GPL-2.0-only
/*
 * Most instructions mean the same anywhere, and are copied. auipc, branches and
 * jumps are written anew, to lead where they did. A call is refused, since its
 * callee would return into the copy.
 *
 * A far jump needs a register. At the start of a function no temporary holds
 * anything, so one that the displaced instructions do not write is still free
 * after them, wherever they lead.
 */

#include <linux/bitops.h>
#include <linux/errno.h>
#include <linux/string.h>

#include "text/decode.h"
#include "text/move.h"

/* t1 and t3 to t6. A jump through t0 is predicted as a return, and Zicfilp has a use for t2. */
#define SCRATCH_REGS	0xf0000040U

#define OPCODE_ADDI	0x13
#define OPCODE_AUIPC	0x17
#define OPCODE_BRANCH	0x63
#define OPCODE_JALR	0x67
#define OPCODE_JAL	0x6f

/* auipc into @base, and then "@opcode @rd, @base" with the rest of @distance. */
static bool encode_pair(u32 insns[2], long distance, unsigned int base, u32 opcode, unsigned int rd)
{
	/* The lower twelve bits are signed. */
	unsigned long upper = ((unsigned long)distance + 0x800) & ~0xfffUL;

	insns[0] = (u32)upper | base << 7 | OPCODE_AUIPC;
	insns[1] = (u32)distance << 20 | base << 15 | rd << 7 | opcode;
	return upper == (unsigned long)sign_extend64(upper, 31);
}

bool rvtlb_encode_jump(u32 insns[2], unsigned long from, unsigned long to, unsigned int scratch)
{
	return encode_pair(insns, to - from, scratch, OPCODE_JALR, RVTLB_X0);
}

bool rvtlb_encode_short_jump(u32 *insn, unsigned long from, unsigned long to)
{
	unsigned long distance = to - from;

	*insn = (distance & 0x100000) << 11 | (distance & 0x7fe) << 20 | (distance & 0x800) << 9 |
		(distance & 0xff000) | OPCODE_JAL;
	return distance == (unsigned long)sign_extend64(distance, 20);
}

static void emit(struct rvtlb_displaced *copy, const void *insns, size_t size)
{
	memcpy((void *)copy->text + copy->size, insns, size);
	copy->size += size;
}

static bool emit_jump(struct rvtlb_displaced *copy, unsigned long to, unsigned int scratch)
{
	u32 insns[2];
	bool in_range = rvtlb_encode_jump(insns, copy->address + copy->size, to, scratch);

	emit(copy, insns, sizeof(insns));
	return in_range;
}

static bool emit_address(struct rvtlb_displaced *copy, unsigned long address, unsigned int rd)
{
	u32 insns[2];
	bool in_range = encode_pair(insns, address - copy->address - copy->size, rd,
				    OPCODE_ADDI, rd);

	emit(copy, insns, sizeof(insns));
	return in_range;
}

/* The opposite branch, over a jump. The lowest bit of a condition negates it. */
static bool emit_branch(struct rvtlb_displaced *copy, const struct rvtlb_insn *insn,
			unsigned long to, unsigned int scratch)
{
	u32 skip = insn->rs2 << 20 | insn->rs1 << 15 | (insn->condition ^ 1) << 12 |
		   (sizeof(skip) + RVTLB_JUMP_SIZE) << 7 | OPCODE_BRANCH;

	emit(copy, &skip, sizeof(skip));
	return emit_jump(copy, to, scratch);
}

/* Returns what speaks against moving the instruction at @offset, or NULL. */
static const char *move_one(struct rvtlb_displaced *copy, const struct rvtlb_code *code,
			    size_t offset, const struct rvtlb_insn *insn, unsigned int scratch)
{
	static const char too_far[] = "an address is out of range";
	unsigned long target = code->address + offset + insn->imm;

	switch (insn->op) {
	case RVTLB_OP_OTHER:
		return "an instruction is not known to be safe to move";
	case RVTLB_OP_BREAK:
		return "a breakpoint is in the way";
	case RVTLB_OP_CALL:
		return "a call would return into the moved code";
	case RVTLB_OP_AUIPC:
		if (!insn->rd)
			return "a landing pad has to stay where it is";
		return emit_address(copy, target, insn->rd) ? NULL : too_far;
	case RVTLB_OP_BEQ ... RVTLB_OP_BRANCH:
		return emit_branch(copy, insn, target, scratch) ? NULL : too_far;
	default:
		emit(copy, &code->text[offset / 2], insn->length);
		return NULL;
	}
}

static struct rvtlb_insn decode_at(const struct rvtlb_code *code, size_t offset)
{
	return rvtlb_decode(&code->text[offset / 2], code->size - offset);
}

int rvtlb_move(struct rvtlb_displaced *copy, const struct rvtlb_code *code, size_t cover,
	       struct rvtlb_error *why)
{
	unsigned int unwritten = SCRATCH_REGS, scratch;
	struct rvtlb_insn insn;
	size_t offset;

	/* An instruction that writes a temporary names it in bits 7 to 11, compressed or not. */
	for (offset = 0; offset < cover && offset < code->size; offset += insn.length) {
		insn = decode_at(code, offset);
		unwritten &= ~BIT(code->text[offset / 2] >> 7 & 31);
	}
	if (offset < cover || offset > code->size)
		return rvtlb_refuse(why, -EOPNOTSUPP, "its %zu bytes are too few for a jump",
				    code->size);

	copy->displaced = offset;
	copy->size = 0;
	scratch = __ffs(unwritten);

	for (offset = 0; offset < copy->displaced; offset += insn.length) {
		const char *reason;

		insn = decode_at(code, offset);
		reason = move_one(copy, code, offset, &insn, scratch);
		if (reason)
			return rvtlb_refuse(why, -EOPNOTSUPP, "%s, at +%#zx", reason, offset);
	}

	if (!emit_jump(copy, code->address + offset, scratch))
		return rvtlb_refuse(why, -EOPNOTSUPP, "it is out of range");
	return 0;
}

int rvtlb_check_branches(const struct rvtlb_code *code, size_t displaced, struct rvtlb_error *why)
{
	bool displaces_several = displaced > decode_at(code, 0).length;
	struct rvtlb_insn insn, last = { };
	unsigned long target;
	size_t offset;

	for (offset = 0; offset < code->size; offset += insn.length, last = insn) {
		insn = decode_at(code, offset);

		if (rvtlb_find_target(&insn, &last, offset, &target)) {
			if (target < displaced && (target || insn.op != RVTLB_OP_CALL))
				return rvtlb_refuse(why, -EOPNOTSUPP,
						    "the branch at +%#zx leads to +%#lx, which has to move",
						    offset, target);
		} else if (insn.op == RVTLB_OP_JR && insn.rs1 != RVTLB_RA && displaces_several) {
			return rvtlb_refuse(why, -EOPNOTSUPP,
					    "the indirect jump at +%#zx may lead anywhere", offset);
		}
	}
	return 0;
}

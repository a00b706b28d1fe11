// SPDX-License-Identifier: GPL-2.0-only
/*
 * We need not understand how a loop counts. The stub runs the loop's own instructions,
 * with a store of the address in place of the fence. So every register ends as it
 * would have, and the first and last addresses give the range.
 *
 *	the loop becomes		the stub
 *
 *	jump to the stub		make a frame
 *	(unused)			one pass, which stores FIRST
 *	reload the scratch register	if the loop ends here, fence FIRST as it did
 *	drop the frame			else the other passes, which store LAST,
 *					     and a call of fence_range
 *					save the scratch register, and jump back
 *
 * A loop that has no register to spare makes the frame itself, and saves one before it jumps.
 *
 * Most faults are of one page. Theirs is ten instructions longer, and calls nothing.
 */

#include <linux/bitops.h>
#include <linux/errno.h>
#include <linux/string.h>

#include "fault/loop.h"
#include "text/decode.h"

#define OPCODE_LOAD	0x03
#define OPCODE_ADDI	0x13
#define OPCODE_STORE	0x23
#define OPCODE_BRANCH	0x63
#define RS1_FIELD	(31U << 15)

#define FP		8
/* x0, sp, gp, tp and fp. A write to x0 is a nop, which an alternative or a jump label may own. */
#define FIXED_REGS	0x11dU
/* t1 and t2. The stub's fence of one page needs the ASID beside the scratch register. */
#define SPILLED_REGS	0xc0U

/* A fence this near the start and the end of a backward branch is taken to be in a loop. */
#define NEAR		(2 * RVTLB_MAX_LOOP_SIZE)

#define SPILL		4
#define SHORT_LANDING	4
#define LONG_LANDING	8

#define for_each_insn(insn, at, code, from, to)						\
	for ((at) = (from); (at) < (to) && ((insn) = decode_at(code, at), true);	\
	     (at) += (insn).length)

static struct rvtlb_insn decode_at(const struct rvtlb_code *code, size_t offset)
{
	return rvtlb_decode(&code->text[offset / 2], code->size - offset);
}

static bool is_conditional(const struct rvtlb_insn *insn)
{
	return insn->op >= RVTLB_OP_BEQ && insn->op <= RVTLB_OP_BRANCH && (insn->rs1 || insn->rs2);
}

/* What follows it is reached from elsewhere, if at all. */
static bool leaves_for_good(const struct rvtlb_insn *insn)
{
	return insn->op == RVTLB_OP_JR || (insn->op == RVTLB_OP_BEQ && !is_conditional(insn));
}

static bool is_entered_midway(const struct rvtlb_code *code, const struct rvtlb_loop *loop)
{
	struct rvtlb_insn insn, last = { };
	unsigned long target;
	size_t at;

	for_each_insn(insn, at, code, 0, code->size) {
		if (rvtlb_find_target(&insn, &last, at, &target) && target > loop->offset &&
		    target < loop->offset + loop->size)
			return true;
		last = insn;
	}
	return false;
}

/* Sets the scratch register, and whether there is room for the jumps. Returns what is wrong. */
static const char *check_loop(const struct rvtlb_code *code, struct rvtlb_loop *loop,
			      bool *has_room)
{
	unsigned int read = 0, written = 0, fences = 0, asid = 0, free = 0;
	size_t at, end = loop->offset + loop->size, landing = LONG_LANDING;
	struct rvtlb_insn insn;

	for_each_insn(insn, at, code, loop->offset, end) {
		unsigned int reads = BIT(insn.rs1) | BIT(insn.rs2);
		bool reloads = insn.op == RVTLB_OP_LOAD && (insn.rs1 == RVTLB_SP || insn.rs1 == FP);
		bool computes = insn.op >= RVTLB_OP_ADD && insn.op <= RVTLB_OP_AND;

		if (insn.op == RVTLB_OP_FENCE && insn.rs1) {
			fences++;
			asid = insn.rs2;
		} else if (at + insn.length != end &&
			   (!(reloads || computes) || BIT(insn.rd) & FIXED_REGS)) {
			return "it has an instruction that a loop of fences does not need";
		}
		/* The stub moves sp, and mends only the offset of a load. */
		if (reloads ? insn.imm + RVTLB_STUB_FRAME > 2047 : reads & BIT(RVTLB_SP))
			return "it depends on the stack pointer";

		read |= reads;
		written |= BIT(insn.rd) & ~1U;
		free |= written & ~read;
		if (insn.length == 2)
			landing = SHORT_LANDING;
	}

	if (fences != 1 || written & BIT(asid))
		return "it does not fence one page in each pass";
	loop->spills = !free;
	loop->scratch = __ffs(free ?: SPILLED_REGS & ~BIT(asid));
	if (loop->size > RVTLB_MAX_LOOP_SIZE)
		return "it is too long";
	*has_room = loop->size >= (free ? 0 : SPILL) + RVTLB_JUMP_SIZE + landing &&
		    (free || landing == SHORT_LANDING);
	return *has_room && is_entered_midway(code, loop) ? "a branch leads into it" : NULL;
}

int rvtlb_loops_find(const struct rvtlb_code *function, struct rvtlb_loop *loops,
		     unsigned int room, struct rvtlb_error *why)
{
	struct rvtlb_insn insn;
	unsigned int count = 0;
	long fence = -NEAR;
	size_t at;
	int err = 0;

	for_each_insn(insn, at, function, 0, function->size) {
		long head = at + insn.imm;
		const char *fault;
		bool has_room;

		if (insn.op == RVTLB_OP_FENCE)
			fence = at;
		if (leaves_for_good(&insn))
			fence = -NEAR;
		if (!is_conditional(&insn) || head < 0 || head > fence || -insn.imm > NEAR)
			continue;

		if (count == room)
			return rvtlb_refuse(why, -EOPNOTSUPP, "it has too many loops");
		loops[count] = (struct rvtlb_loop) {
			.offset = head, .size = at + insn.length - head,
		};
		fault = check_loop(function, &loops[count], &has_room);
		if (fault)
			return rvtlb_refuse(why, -EOPNOTSUPP, "the loop at +%#lx: %s", head, fault);
		/* 6.8 has a short one for a fault that has lost a race. It can stay. */
		if (has_room)
			count++;
		else
			err = rvtlb_refuse(why, -EOPNOTSUPP,
					   "the loop at +%#lx: it has no room or no register for a jump",
					   head);
		fence = -NEAR;
	}
	return count ? (int)count : err;
}

static u32 add_to_sp(int bytes)
{
	return (u32)bytes << 20 | RVTLB_SP << 15 | RVTLB_SP << 7 | OPCODE_ADDI;
}

static u32 load(unsigned int rd, int offset)
{
	return (u32)offset << 20 | RVTLB_SP << 15 | 3 << 12 | rd << 7 | OPCODE_LOAD;
}

static u32 store(unsigned int rs2, unsigned int offset)
{
	return offset >> 5 << 25 | rs2 << 20 | RVTLB_SP << 15 | 3 << 12 | (offset & 31) << 7 |
	       OPCODE_STORE;
}

static u32 branch(const struct rvtlb_insn *like, u32 distance)
{
	return (distance & 0x1000) << 19 | (distance & 0x7e0) << 20 | (distance & 0x1e) << 7 |
	       (distance & 0x800) >> 4 | like->rs2 << 20 | like->rs1 << 15 |
	       like->condition << 12 | OPCODE_BRANCH;
}

static void emit_bytes(struct rvtlb_stub *stub, const void *insns, size_t size)
{
	memcpy((void *)stub->text + stub->size, insns, size);
	stub->size += size;
}

static void emit(struct rvtlb_stub *stub, u32 insn)
{
	emit_bytes(stub, &insn, sizeof(insn));
}

/* With ra for @link it is a call. */
static bool emit_jump(struct rvtlb_stub *stub, unsigned long to, unsigned int scratch,
		      unsigned int link)
{
	u32 insns[2];
	bool in_range = rvtlb_encode_jump(insns, stub->address + stub->size, to, scratch);

	emit(stub, insns[0]);
	emit(stub, insns[1] | link << 7);
	return in_range;
}

/* One pass, up to the branch, which it returns. The fence's address goes to @slot. */
static struct rvtlb_insn emit_pass(struct rvtlb_stub *stub, const struct rvtlb_code *code,
				   const struct rvtlb_loop *loop, unsigned int slot, u32 *fence)
{
	struct rvtlb_insn insn = { };
	size_t at;

	for_each_insn(insn, at, code, loop->offset, loop->offset + loop->size) {
		if (insn.op == RVTLB_OP_FENCE) {
			memcpy(fence, &code->text[at / 2], sizeof(*fence));
			emit(stub, store(insn.rs1, slot));
		} else if (insn.op == RVTLB_OP_LOAD && insn.rs1 == RVTLB_SP) {
			emit(stub, load(insn.rd, insn.imm + RVTLB_STUB_FRAME));
		} else if (!is_conditional(&insn)) {
			emit_bytes(stub, &code->text[at / 2], insn.length);
		}
	}
	return insn;
}

/* Writes the end of the patch, and returns its offset. */
static size_t make_landing(struct rvtlb_stub *stub, const struct rvtlb_loop *loop)
{
	const u32 wide[] = { load(loop->scratch, RVTLB_STUB_SCRATCH), add_to_sp(RVTLB_STUB_FRAME) };
	/* c.ldsp and c.addi16sp, for the same. */
	const u16 narrow[] = { 0x6002 | loop->scratch << 7, 0x6105 };
	bool is_wide = !loop->spills && loop->size >= RVTLB_JUMP_SIZE + LONG_LANDING;
	size_t size = is_wide ? LONG_LANDING : SHORT_LANDING;

	memset(stub->patch, 0, sizeof(stub->patch));
	memcpy((void *)stub->patch + loop->size - size, is_wide ? (void *)wide : narrow, size);
	return loop->size - size;
}

bool rvtlb_loop_replace(struct rvtlb_stub *stub, const struct rvtlb_code *function,
			const struct rvtlb_loop *loop)
{
	unsigned long head = function->address + loop->offset;
	unsigned long landing = head + make_landing(stub, loop);
	unsigned int scratch = loop->scratch;
	/* c.addi16sp and c.sdsp, which the landing undoes. */
	const u16 spill[SPILL / 2] = { 0x713d, 0xe002 | scratch << 2 };
	size_t jump = loop->spills ? SPILL : 0;
	struct rvtlb_insn again;
	u32 fence, entry[2];
	bool in_range;
	size_t second;

	in_range = rvtlb_encode_jump(entry, head + jump, stub->address, scratch);
	memcpy(stub->patch, spill, jump);
	memcpy((void *)stub->patch + jump, entry, sizeof(entry));

	stub->size = 0;
	emit(stub, loop->spills ? load(scratch, RVTLB_STUB_SCRATCH) : add_to_sp(-RVTLB_STUB_FRAME));
	again = emit_pass(stub, function, loop, RVTLB_STUB_FIRST, &fence);
	/* Over itself and the five instructions that follow. */
	emit(stub, branch(&again, 6 * sizeof(u32)));
	emit(stub, store(scratch, RVTLB_STUB_SCRATCH));
	emit(stub, load(scratch, RVTLB_STUB_FIRST));
	emit(stub, (fence & ~RS1_FIELD) | scratch << 15);
	in_range &= emit_jump(stub, landing, scratch, RVTLB_X0);

	second = stub->size;
	emit_pass(stub, function, loop, RVTLB_STUB_LAST, &fence);
	emit(stub, branch(&again, second - stub->size));
	emit(stub, store(RVTLB_RA, RVTLB_STUB_RA));
	in_range &= emit_jump(stub, stub->fence_range, RVTLB_RA, RVTLB_RA);
	emit(stub, load(RVTLB_RA, RVTLB_STUB_RA));
	emit(stub, store(scratch, RVTLB_STUB_SCRATCH));
	return emit_jump(stub, landing, scratch, RVTLB_X0) && in_range;
}

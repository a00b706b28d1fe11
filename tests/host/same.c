// SPDX-License-Identifier: GPL-2.0-only
/*
 * An interpreter that shares nothing with the module's decoder. It knows exactly
 * what depends on the pc, and addi. Of any other instruction it knows only where
 * the result goes, and takes that and its effects for a function of its bits and
 * of all the registers.
 */

#include <string.h>

#include "ktap.h"
#include "same.h"

/* t0 to t6, which hold nothing when a function starts. */
#define TEMPORARIES	0xf00000e0U
#define TRIALS		24

struct hart {
	uint64_t pc, regs[32], effects;
	uint32_t written;
};

/* Gather an immediate: @places says where each bit of @insn from @top down goes. */
static int64_t gather(uint32_t insn, int top, const char *places, size_t count)
{
	int64_t value = 0;

	for (size_t i = 0; i < count; i++)
		value |= (int64_t)(insn >> (top - i) & 1) << places[i];
	return value;
}

#define GATHER(insn, top, ...) \
	gather(insn, top, (const char []) { __VA_ARGS__ }, sizeof((const char []) { __VA_ARGS__ }))

static int64_t with_sign(int64_t value, int bit)
{
	return value - (value & 1L << bit) * 2;
}

static void set(struct hart *hart, unsigned int reg, uint64_t value)
{
	hart->regs[reg] = reg ? value : 0;
	hart->written |= 1U << reg;
}

static void do_something(struct hart *hart, uint32_t insn, unsigned int rd)
{
	hart->effects = hart->effects * 1000003 + insn;
	for (int i = 0; i < 32; i++)
		hart->effects = hart->effects * 1000003 + hart->regs[i];
	/* Small, so that a branch on it goes either way. */
	set(hart, rd, (hart->effects >> 40) % 3 - 1);
}

static bool holds(unsigned int funct3, uint64_t a, uint64_t b)
{
	const bool answers[] = {
		a == b, a != b, false, false,
		(int64_t)a < (int64_t)b, (int64_t)a >= (int64_t)b, a < b, a >= b,
	};

	return answers[funct3];
}

/* These return the next pc. */
static uint64_t step_full(struct hart *hart, uint32_t insn)
{
	unsigned int opcode = insn & 0x7f, rd = insn >> 7 & 31, funct3 = insn >> 12 & 7;
	uint64_t a = hart->regs[insn >> 15 & 31], b = hart->regs[insn >> 20 & 31], pc = hart->pc;
	int64_t imm = with_sign(insn >> 20, 11);

	if (opcode == 0x17) {
		set(hart, rd, pc + with_sign(insn & 0xfffff000, 31));
	} else if (opcode == 0x13 && !funct3) {
		set(hart, rd, a + imm);
	} else if (opcode == 0x6f) {
		set(hart, rd, pc + 4);
		return pc + with_sign(GATHER(insn, 31, 20, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 11,
					     19, 18, 17, 16, 15, 14, 13, 12), 20);
	} else if (opcode == 0x67) {
		set(hart, rd, pc + 4);
		return (a + imm) & ~1UL;
	} else if (opcode == 0x63) {
		if (holds(funct3, a, b))
			return pc + with_sign(GATHER(insn, 31, 12, 10, 9, 8, 7, 6, 5) |
					      GATHER(insn, 11, 4, 3, 2, 1, 11), 12);
	} else {
		do_something(hart, insn, opcode == 0x23 ? 0 : rd);
	}
	return pc + 4;
}

static uint64_t step_compressed(struct hart *hart, uint16_t insn)
{
	unsigned int quadrant = insn & 3, funct3 = insn >> 13, rd = insn >> 7 & 31;
	uint64_t pc = hart->pc, through = hart->regs[rd];

	if (quadrant == 1 && funct3 == 5)
		return pc + with_sign(GATHER(insn, 12, 11, 4, 9, 8, 10, 6, 7, 3, 2, 1, 5), 11);

	if (quadrant == 1 && funct3 > 5) {
		if (holds(funct3 - 6, hart->regs[8 + rd % 8], 0))
			return pc + with_sign(GATHER(insn, 12, 8, 4, 3) |
					      GATHER(insn, 6, 7, 6, 2, 1, 5), 8);
	} else if (quadrant == 2 && funct3 == 4 && !(insn & 0x7c)) {
		set(hart, insn >> 12 & 1, pc + 2);
		return through & ~1UL;
	} else if (quadrant == 0) {
		do_something(hart, insn, funct3 < 5 ? 8 + (insn >> 2 & 7) : 0);
	} else if (quadrant == 1 && funct3 == 4) {
		do_something(hart, insn, 8 + rd % 8);
	} else {
		do_something(hart, insn, funct3 > 4 ? 0 : rd);
	}
	return pc + 2;
}

/* Until it leaves those @size bytes, or jumps back to their start through a register. */
static void run(struct hart *hart, const uint16_t *text, uint64_t address, size_t size)
{
	hart->pc = address;
	for (uint64_t offset = 0; offset < size;) {
		const uint16_t *at = text + offset / 2;

		hart->pc = (*at & 3) == 3 ? step_full(hart, at[0] | (uint32_t)at[1] << 16) :
					    step_compressed(hart, *at);
		if (hart->pc - address <= offset)
			return;
		offset = hart->pc - address;
	}
}

void check_same(const struct rvtlb_code *code, const struct rvtlb_displaced *copy)
{
	for (int trial = 0; trial < TRIALS; trial++) {
		struct hart here = { }, there;

		for (int i = 1; i < 32; i++)
			here.regs[i] = random_below(4) ? random_below(3) - 1 : random_bits();
		there = here;
		run(&here, code->text, code->address, copy->displaced);
		run(&there, copy->text, copy->address, copy->size);

		if (here.pc != there.pc || here.effects != there.effects)
			fail("%04x %04x: the effects differ, or the next pc: %#lx and %#lx",
			     code->text[0], code->text[1], here.pc, there.pc);
		for (int i = 0; i < 32; i++)
			if (here.regs[i] != there.regs[i] && (here.written | ~TEMPORARIES) >> i & 1)
				fail("%04x %04x: x%d differs", code->text[0], code->text[1], i);
	}
}

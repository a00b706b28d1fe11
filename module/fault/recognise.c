// SPDX-License-Identifier: GPL-2.0-only
/*
 * A compiler's private copy of a function keeps the name, but may lose or
 * reorder its arguments. So the code is interpreted, once for each number of
 * pages that a table can hold, with every other argument a symbol. It is taken
 * if each run fences exactly those pages, writes nothing but its own frame, and
 * returns as the calling convention demands.
 */

#include <linux/bitmap.h>
#include <linux/errno.h>

#include "fault/recognise.h"
#include "fence/plan.h"
#include "text/decode.h"

#define FRAME_SLOTS	8
#define MAX_STEPS	(16 * RVTLB_TABLE_ENTRIES)
#define MAX_GUESSES	3

/* ra, sp, gp, tp and s0 to s11. */
#define KEPT_REGS	0x0ffc031eU

/* What the register @base held on entry, plus @offset. With x0 that is a number. */
struct value {
	unsigned int base;
	unsigned long offset;
};

#define UNKNOWN		((struct value) { .base = RVTLB_NR_REGS })

struct run {
	unsigned int address_reg, nr;
	unsigned long pc;
	struct value regs[RVTLB_NR_REGS];
	struct value frame[FRAME_SLOTS];	/* down from the entry's sp */
	DECLARE_BITMAP(fenced, RVTLB_TABLE_ENTRIES);
	/* A branch on an unknown value goes where a bit of @guesses says. */
	unsigned long guess_sites[MAX_GUESSES];
	unsigned int nr_guess_sites, guesses;
};

static const char breakpoint[] = "it has a breakpoint in it (a kprobe?)";

static bool is_known(struct value value)
{
	return value.base < RVTLB_NR_REGS;
}

static struct value compute(const struct rvtlb_insn *insn, struct value a, struct value b)
{
	struct value result = { };

	b.offset += insn->imm;
	if (insn->op == RVTLB_OP_ADD && (!a.base || !b.base))
		result = (struct value) { a.base | b.base, a.offset + b.offset };
	else if (insn->op == RVTLB_OP_SUB && is_known(b) && (!b.base || a.base == b.base))
		result = (struct value) { a.base - b.base, a.offset - b.offset };
	else if (a.base || b.base)
		return UNKNOWN;
	else if (insn->op == RVTLB_OP_SLL)
		result.offset = a.offset << b.offset;
	else if (insn->op == RVTLB_OP_SRL)
		result.offset = a.offset >> b.offset;
	else
		result.offset = a.offset & b.offset;

	if (!insn->word)
		return result;
	return result.base ? UNKNOWN : (struct value) { 0, sign_extend64(result.offset, 31) };
}

/* NULL unless @insn names a slot between the stack pointer and its value on entry. */
static struct value *frame_slot(struct run *run, const struct rvtlb_insn *insn)
{
	struct value at = run->regs[insn->rs1], sp = run->regs[RVTLB_SP];
	unsigned long depth = -(at.offset + insn->imm);

	if (at.base != RVTLB_SP || sp.base != RVTLB_SP || (long)depth > -(long)sp.offset ||
	    depth % 8 || depth / 8 - 1 >= FRAME_SLOTS)
		return NULL;
	return &run->frame[depth / 8 - 1];
}

/* Returns -1 if there are too many branches to guess. */
static int are_equal(struct run *run, struct value a, struct value b)
{
	unsigned int site = 0;

	if (is_known(a) && a.base == b.base)
		return a.offset == b.offset;

	while (site < run->nr_guess_sites && run->guess_sites[site] != run->pc)
		site++;
	if (site == MAX_GUESSES)
		return -1;
	if (site == run->nr_guess_sites)
		run->guess_sites[run->nr_guess_sites++] = run->pc;
	return run->guesses >> site & 1;
}

static const char *fence(struct run *run, struct value address)
{
	unsigned long page = address.offset / PAGE_SIZE;

	if (address.base != run->address_reg || address.offset % PAGE_SIZE || page >= run->nr)
		return "it fences something other than the pages that it is given";
	return __test_and_set_bit(page, run->fenced) ? "it fences a page twice" : NULL;
}

/* Like the rest, returns what is wrong or NULL. */
static const char *step(struct run *run, const struct rvtlb_insn *insn)
{
	struct value a = run->regs[insn->rs1], b = run->regs[insn->rs2], result = UNKNOWN;
	struct value *slot = frame_slot(run, insn);
	const char *fault = NULL;
	long distance = insn->length;
	int equal;

	switch (insn->op) {
	case RVTLB_OP_ADD ... RVTLB_OP_AND:
		result = compute(insn, a, b);
		break;
	case RVTLB_OP_LOAD:
		result = slot ? *slot : UNKNOWN;
		break;
	case RVTLB_OP_LOAD_PART:
	case RVTLB_OP_BRACKET:
		break;
	case RVTLB_OP_STORE:
		if (!slot)
			return "it writes outside its frame";
		*slot = b;
		break;
	case RVTLB_OP_BEQ:
	case RVTLB_OP_BNE:
		equal = are_equal(run, a, b);
		if (equal < 0)
			return "too much in it depends on memory";
		if (insn->op == RVTLB_OP_BEQ ? equal : !equal)
			distance = insn->imm;
		break;
	case RVTLB_OP_FENCE:
		fault = fence(run, a);
		break;
	case RVTLB_OP_BREAK:
		return breakpoint;
	default:
		return "it has an instruction that a loop of fences does not need";
	}

	if (fault)
		return fault;
	if (insn->rd)
		run->regs[insn->rd] = result;
	run->pc += distance;
	return NULL;
}

static const char *check_return(const struct run *run, const struct rvtlb_insn *insn)
{
	unsigned int reg;

	if (insn->rs1 != RVTLB_RA || insn->imm)
		return "it jumps elsewhere";
	for (reg = 0; reg < RVTLB_NR_REGS; reg++)
		if (KEPT_REGS & BIT(reg) && (run->regs[reg].base != reg || run->regs[reg].offset))
			return "it does not keep its caller's registers";
	if (bitmap_weight(run->fenced, RVTLB_TABLE_ENTRIES) != run->nr)
		return "it does not fence as many pages as it is given";
	return NULL;
}

static const char *run_once(struct run *run, const void *code, size_t size)
{
	const char *fault = NULL;
	unsigned int i;

	run->pc = 0;
	bitmap_zero(run->fenced, RVTLB_TABLE_ENTRIES);
	for (i = 0; i < FRAME_SLOTS; i++)
		run->frame[i] = UNKNOWN;
	for (i = 0; i < RVTLB_NR_REGS; i++)
		run->regs[i] = (struct value) { .base = i };
	run->regs[run->address_reg + 1] = (struct value) { .offset = run->nr };

	for (i = 0; !fault && i < MAX_STEPS; i++) {
		struct rvtlb_insn insn;

		if (run->pc >= size)
			return "it jumps elsewhere";
		insn = rvtlb_decode(code + run->pc, size - run->pc);
		if (insn.op == RVTLB_OP_JR)
			return check_return(run, &insn);
		fault = step(run, &insn);
	}
	return fault ?: "it does not return";
}

/* Every number of pages, with every way that the guesses can fall. */
static const char *run_all(struct run *run, const void *code, size_t size)
{
	for (run->nr = 0; run->nr <= RVTLB_TABLE_ENTRIES; run->nr++) {
		for (run->guesses = 0; !(run->guesses >> run->nr_guess_sites); run->guesses++) {
			const char *fault = run_once(run, code, size);

			if (fault)
				return fault;
		}
	}
	return NULL;
}

int rvtlb_recognise(const void *code, size_t size, struct rvtlb_error *why)
{
	unsigned int signature, most_pages = 0;
	const char *reason = NULL;
	unsigned long where = 0;

	for (signature = 0; signature < RVTLB_NR_SIGNATURES; signature++) {
		struct run run = { .address_reg = RVTLB_A0 + signature };
		const char *fault = run_all(&run, code, size);

		if (!fault)
			return signature;
		/* The attempt that got furthest has most to tell. */
		if (!reason || run.nr > most_pages) {
			most_pages = run.nr;
			reason = fault;
			where = run.pc;
		}
	}
	return rvtlb_refuse(why, reason == breakpoint ? -EBUSY : -EOPNOTSUPP, "%s, at +%#lx",
			    reason, where);
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: loops FILE
 *
 * Print how many loops of fences the module finds in the machine code in FILE, or why it
 * refuses. A function that takes (address, pages) and returns is also run, as it is and with
 * its loops taken over. Both have to fence the same pages, and leave the same registers.
 */

#include <stdlib.h>
#include <string.h>

#include "fault/loop.h"
#include "text/decode.h"

#define STUBS		0x8000
#define FENCE_RANGE	0xf000
#define RETURN		0xf004
#define STACK		0xff00
#define ADDRESS		0x40000000UL

struct machine {
	unsigned char memory[0x10000];
	struct result {
		unsigned long regs[RVTLB_NR_REGS];
		unsigned long lowest, highest;
	} result;
	unsigned long fences, asid;
};

static void fence(struct machine *machine, unsigned long address)
{
	machine->result.lowest = min(machine->result.lowest, address);
	machine->result.highest = max(machine->result.highest, address);
}

static unsigned long load(const struct machine *machine, unsigned long address)
{
	unsigned long value;

	memcpy(&value, &machine->memory[address], sizeof(value));
	return value;
}

static unsigned long compute(const struct rvtlb_insn *insn, unsigned long a, unsigned long b)
{
	unsigned long value = insn->op == RVTLB_OP_ADD ? a + b : insn->op == RVTLB_OP_SUB ? a - b :
			      insn->op == RVTLB_OP_SLL ? a << b :
			      insn->op == RVTLB_OP_SRL ? a >> b : a & b;

	return insn->word ? (unsigned long)sign_extend64(value, 31) : value;
}

/* Returns the next pc. */
static unsigned long step(struct machine *machine, unsigned long pc)
{
	struct rvtlb_insn insn = rvtlb_decode((void *)&machine->memory[pc], 4);
	unsigned long *regs = machine->result.regs, a = regs[insn.rs1], b = regs[insn.rs2];
	unsigned long next = pc + insn.length;

	switch (insn.op) {
	case RVTLB_OP_ADD ... RVTLB_OP_AND:
		regs[insn.rd] = compute(&insn, a, b + insn.imm);
		break;
	case RVTLB_OP_AUIPC:
		regs[insn.rd] = pc + insn.imm;
		break;
	case RVTLB_OP_LOAD:
		regs[insn.rd] = load(machine, a + insn.imm);
		break;
	case RVTLB_OP_STORE:
		memcpy(&machine->memory[a + insn.imm], &b, sizeof(b));
		break;
	case RVTLB_OP_BEQ:
	case RVTLB_OP_BNE:
		return (a == b) == (insn.op == RVTLB_OP_BEQ) ? pc + insn.imm : next;
	case RVTLB_OP_JR:
	case RVTLB_OP_CALL:
		regs[insn.rd] = next;
		next = a + insn.imm;
		break;
	case RVTLB_OP_FENCE:
		fence(machine, a);
		machine->fences++;
		machine->asid = b;
		break;
	default:
		printf("cannot run the instruction at %#lx\n", pc);
		exit(2);
	}
	regs[RVTLB_X0] = 0;
	return next;
}

static void run(struct machine *machine, unsigned long pages)
{
	unsigned long *regs = machine->result.regs, pc = 0;

	machine->result = (struct result) { .lowest = ~0UL };
	machine->fences = 0;
	for (int i = 1; i < RVTLB_NR_REGS; i++)
		regs[i] = 0x1000 * i;
	regs[RVTLB_RA] = RETURN;
	regs[RVTLB_SP] = STACK;
	regs[RVTLB_A0] = ADDRESS;
	regs[RVTLB_A0 + 1] = pages;

	while (pc != RETURN) {
		if (pc != FENCE_RANGE) {
			pc = step(machine, pc);
			continue;
		}
		fence(machine, load(machine, regs[RVTLB_SP] + RVTLB_STUB_FIRST));
		fence(machine, load(machine, regs[RVTLB_SP] + RVTLB_STUB_LAST));
		pc = regs[RVTLB_RA];
	}
}

int main(int argc, char **argv)
{
	FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
	struct rvtlb_loop loops[RVTLB_MAX_LOOPS];
	static struct machine before, after;
	struct rvtlb_code code = { (void *)before.memory, 0, 0 };
	struct rvtlb_error why;
	int count;

	if (!file)
		return 2;
	code.size = fread(before.memory, 1, STUBS, file);
	fclose(file);
	count = rvtlb_loops_find(&code, loops, ARRAY_SIZE(loops), &why);
	if (count < 0)
		return puts(why.text) >= 0;

	after = before;
	for (int i = 0; i < count; i++) {
		struct rvtlb_stub stub = {
			.address = STUBS + i * RVTLB_STUB_SIZE, .fence_range = FENCE_RANGE,
		};

		if (!rvtlb_loop_replace(&stub, &code, &loops[i]) || stub.size > RVTLB_STUB_SIZE)
			return 2;
		memcpy(&after.memory[stub.address], stub.text, stub.size);
		memcpy(&after.memory[loops[i].offset], stub.patch, loops[i].size);
	}

	for (unsigned long pages = 0; count && pages <= 512; pages++) {
		run(&before, pages);
		run(&after, pages);
		if (memcmp(&before.result, &after.result, sizeof(after.result)) ||
		    after.fences != (pages == 1 ? 1 : 0) ||
		    (pages == 1 && after.asid != before.asid))
			return printf("they differ for %lu pages\n", pages) >= 0;
	}
	printf("%d\n", count);
	return 0;
}

// SPDX-License-Identifier: GPL-2.0-only

#include "text/calls.h"
#include "text/decode.h"

struct rvtlb_extent __init rvtlb_find_callee(struct rvtlb_extent caller,
					     bool (*matches)(const char *name))
{
	struct rvtlb_insn insn, last = { };
	char name[KSYM_SYMBOL_LEN];
	struct rvtlb_extent callee;
	unsigned long pc, target;

	for (pc = caller.start; rvtlb_extent_has(caller, pc); pc += insn.length, last = insn) {
		insn = rvtlb_decode((void *)pc, caller.start + caller.size - pc);
		if (insn.op != RVTLB_OP_CALL || !rvtlb_find_target(&insn, &last, pc, &target))
			continue;

		callee = rvtlb_symbol_at(target, name);
		if (callee.size && callee.start == target && matches(name))
			return callee;
	}
	return (struct rvtlb_extent) { };
}

/* amoadd.w.aqrl, with any registers. */
static bool __init is_ordered_add(const u16 *code, unsigned int length)
{
	return length == 4 && (code[0] & 0x707f) == 0x202f && (code[1] & 0xfe00) == 0x0600;
}

bool __init rvtlb_is_one_atomic_add(struct rvtlb_extent body)
{
	struct rvtlb_insn insn;
	unsigned int adds = 0;
	unsigned long pc;

	for (pc = body.start; rvtlb_extent_has(body, pc); pc += insn.length) {
		insn = rvtlb_decode((void *)pc, body.start + body.size - pc);
		switch (insn.op) {
		case RVTLB_OP_ADD ... RVTLB_OP_LOAD:
		case RVTLB_OP_LOAD_PART:
		case RVTLB_OP_AUIPC:
			break;
		case RVTLB_OP_STORE:
			if (insn.rs1 != RVTLB_SP)
				return false;
			break;
		case RVTLB_OP_JR:
			return insn.rs1 == RVTLB_RA && adds == 1;
		default:
			if (!is_ordered_add((void *)pc, insn.length))
				return false;
			adds++;
		}
	}
	return false;
}

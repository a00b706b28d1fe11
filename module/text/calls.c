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

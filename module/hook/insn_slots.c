// SPDX-License-Identifier: GPL-2.0-only
/*
 * riscv never frees a kprobe's slot, so each arming would use up some more. That
 * is worse than a leak: 6.6.63 writes past the slot that it prepares, and dies
 * when it comes to the last one of a page.
 */

#include <linux/uaccess.h>

#include "hook/insn_slots.h"
#include "symbols.h"
#include "text/decode.h"

static bool is_the_cache(unsigned long address)
{
	struct kprobe_insn_cache cache;

	return !copy_from_kernel_nofault(&cache, (void *)address, sizeof(cache)) &&
	       (unsigned long)cache.alloc == rvtlb_symbol("alloc_insn_page") &&
	       cache.insn_size == MAX_INSN_SIZE;
}

/* kallsyms may have no variables, but the function that takes a slot forms the cache's address. */
static struct kprobe_insn_cache *find_cache(void)
{
	struct rvtlb_extent code = rvtlb_function("arch_prepare_kprobe");
	unsigned long pc, bases[RVTLB_NR_REGS] = { };
	struct rvtlb_insn insn;

	asm("mv %0, gp" : "=r" (bases[RVTLB_GP]));
	for (pc = code.start; rvtlb_extent_has(code, pc); pc += insn.length) {
		insn = rvtlb_decode((void *)pc, code.start + code.size - pc);
		if (insn.op == RVTLB_OP_AUIPC)
			bases[insn.rd] = pc + insn.imm;
		else if (insn.op == RVTLB_OP_ADD && bases[insn.rs1] &&
			 is_the_cache(bases[insn.rs1] + insn.imm))
			return (void *)bases[insn.rs1] + insn.imm;
	}
	return NULL;
}

/**
 * rvtlb_free_insn_slots() - give back the slots that the kernel has left to some kprobes
 * @probes: kprobes that are not registered any more, or never were
 * @count: of @probes
 *
 * Context: It sleeps.
 */
void rvtlb_free_insn_slots(struct kprobe **probes, int count)
{
	typeof(__free_insn_slot) *free_slot = (void *)rvtlb_symbol("__free_insn_slot");
	struct kprobe_insn_cache *cache = find_cache();
	int i;

	for (i = 0; cache && free_slot && i < count; i++) {
		/* One that has ever been on a list has shared its slot with others. */
		if (list_empty(&probes[i]->list) && probes[i]->ainsn.api.insn)
			free_slot(cache, probes[i]->ainsn.api.insn, false);
	}
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * riscv never frees a kprobe's slot, so each arming would use up some more. That
 * is worse than a leak: 6.6.63 writes past the slot that it prepares, and dies
 * when it comes to the last one of a page.
 */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/mm.h>
#include <linux/uaccess.h>

#include "base/symbols.h"
#include "hook/insn_slots.h"
#include "text/decode.h"

#define MAX_LEAKED	256	/* half a page of them */

static unsigned int leaked;

bool rvtlb_insn_slots_run_low(void)
{
	return leaked >= MAX_LEAKED;
}

/* Reading it has no side effects. */
static bool is_kernel_image(unsigned long address)
{
	return is_kernel_mapping(address) && IS_ALIGNED(address, sizeof(long));
}

static bool is_the_cache(unsigned long address)
{
	struct kprobe_insn_cache cache;

	return is_kernel_image(address) &&
	       !copy_from_kernel_nofault(&cache, (void *)address, sizeof(cache)) &&
	       (unsigned long)cache.alloc == rvtlb_symbol("alloc_insn_page") &&
	       cache.insn_size == MAX_INSN_SIZE;
}

/*
 * kallsyms may have no variables, but the function that takes a slot comes by the
 * cache's address: it adds that up or, in a relocatable kernel, loads it from the GOT.
 */
static struct kprobe_insn_cache *find_cache(void)
{
	struct rvtlb_extent code = rvtlb_function("arch_prepare_kprobe");
	unsigned long pc, regs[RVTLB_NR_REGS] = { };
	struct rvtlb_insn insn;

	asm("mv %0, gp" : "=r" (regs[RVTLB_GP]));
	for (pc = code.start; rvtlb_extent_has(code, pc); pc += insn.length) {
		unsigned long value;

		insn = rvtlb_decode((void *)pc, code.start + code.size - pc);
		value = (insn.op == RVTLB_OP_AUIPC ? pc : regs[insn.rs1]) + insn.imm;
		if (insn.op == RVTLB_OP_LOAD && is_kernel_image(value) &&
		    get_kernel_nofault(value, (unsigned long *)value))
			continue;
		/* Most values are guesses, and only this test makes one an answer. */
		if (is_the_cache(value))
			return (void *)value;
		if (insn.rd)
			regs[insn.rd] = value;
	}
	return NULL;
}

void rvtlb_free_insn_slots(struct kprobe **probes, int count)
{
	typeof(__free_insn_slot) *free_slot = (void *)rvtlb_symbol("__free_insn_slot");
	struct kprobe_insn_cache *cache = find_cache();
	int i;

	if (!cache || !free_slot) {
		pr_warn_once("cannot free the kprobes' slots, so hooks=kprobes will stop working\n");
		leaked += count;
		return;
	}

	for (i = 0; i < count; i++) {
		/* One that has ever been on a list has shared its slot with others. */
		if (list_empty(&probes[i]->list) && probes[i]->ainsn.api.insn)
			free_slot(cache, probes[i]->ainsn.api.insn, false);
	}
}

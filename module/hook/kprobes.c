// SPDX-License-Identifier: GPL-2.0-only
/*
 * Hooks by kprobes, for a kernel without the function tracer. Each call costs a
 * trap. A probe sits on the first instruction of the function's body, clear of
 * any ftrace site, and its handler, which runs as an NMI, only redirects.
 */

#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/rcupdate.h>

#include "compat.h"
#include "hook/back_end.h"
#include "symbols.h"

static struct kprobe probes[RVTLB_NR_ENTRIES];

static unsigned long return_trampoline;

static struct kprobe_set {
	struct kprobe *members[RVTLB_NR_ENTRIES];
	int count;
} sets[RVTLB_NR_HOOK_SETS];

/* Someone's kretprobe on the same instruction may have taken the return address already. */
static nokprobe_inline unsigned long caller(const struct pt_regs *regs)
{
	unsigned long ra = regs->ra;
	struct llist_node *node;

	for (node = saved_returns(current); node && ra == return_trampoline; node = node->next)
		ra = (unsigned long)saved_return(node);
	return ra;
}

static int redirect(struct kprobe *probe, struct pt_regs *regs)
{
	/* A replacement is calling the kernel's own code. Kbuild sees that it is no tail call. */
	if (within_module_core(caller(regs), THIS_MODULE))
		return 0;

	instruction_pointer_set(regs, (unsigned long)rvtlb_entries[probe - probes].replacement);
	return 1;
}

NOKPROBE_SYMBOL(redirect);

static int disarm(enum rvtlb_hook_set set)
{
	unregister_kprobes(sets[set].members, sets[set].count);
	/* That saw out the handlers, but not the tasks that they redirected. */
	synchronize_rcu_tasks();
	synchronize_rcu();
	return 0;
}

/* With kprobes switched off, registering one succeeds and does nothing. */
static bool all_in_place(const struct kprobe_set *set)
{
	bool in_place = true;
	int i;

	for (i = 0; i < set->count; i++) {
		struct rvtlb_entry *entry = &rvtlb_entries[set->members[i] - probes];

		entry->by_kprobe = true;
		entry->hook = (const u16 *)entry->body;
		entry->hook_bits = READ_ONCE(*entry->hook);
		in_place &= entry->hook_bits != (u16)set->members[i]->opcode;
	}
	return in_place;
}

static int arm(enum rvtlb_hook_set which, struct rvtlb_error *why)
{
	struct kprobe_set *set = &sets[which];
	int id, err;

	set->count = 0;
	for (id = 0; id < RVTLB_NR_ENTRIES; id++) {
		if (!rvtlb_entries[id].replacement || rvtlb_entry_set(id) != which)
			continue;
		/* Afresh each time: registering leaves its marks in a kprobe. */
		probes[id] = (struct kprobe) {
			.addr = (void *)rvtlb_entries[id].body,
			.pre_handler = redirect,
		};
		set->members[set->count++] = &probes[id];
	}

	err = register_kprobes(set->members, set->count);
	if (err) {
		/* It has taken back those that it had placed, but they may have been hit. */
		set->count = 0;
		disarm(which);
		return rvtlb_refuse(why, err, "cannot place the kprobes: %pe", ERR_PTR(err));
	}

	if (all_in_place(set))
		return 0;
	disarm(which);
	return rvtlb_refuse(why, -EBUSY,
			    "kprobes are switched off: write 1 to debugfs's kprobes/enabled");
}

static int init(struct rvtlb_error *why)
{
	return_trampoline = rvtlb_symbol(RETURN_TRAMPOLINE);
	return 0;
}

const struct rvtlb_hooker rvtlb_kprobe_hooker = {
	.init = init,
	.arm = arm,
	.disarm = disarm,
};

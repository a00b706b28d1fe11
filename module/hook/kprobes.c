// SPDX-License-Identifier: GPL-2.0-only
/*
 * Hooks by kprobes. Each call costs a trap. A probe sits on the first instruction
 * of the function's body, clear of any ftrace site, and its handler, which runs
 * as an NMI, only redirects. Of other kprobes on that instruction, those that
 * come later run before ours, and those that came earlier are silent until it goes.
 *
 * The kernel's code is called through a displaced copy of that instruction, so a
 * probe never single-steps. That would take two more traps, and 6.6.51 to 6.6.89
 * die of it.
 */

#include <linux/kprobes.h>

#include "hook/back_end.h"
#include "hook/displaced.h"
#include "hook/insn_slots.h"
#include "text/tasks.h"

static struct probe {
	struct kprobe kprobe;
	void *replacement;
} probes[RVTLB_MAX_HOOKS];

static struct kprobe *members[RVTLB_MAX_HOOKS];
static int nr_members;

static int redirect(struct kprobe *kprobe, struct pt_regs *regs)
{
	const struct probe *probe = container_of(kprobe, struct probe, kprobe);

	instruction_pointer_set(regs, (unsigned long)probe->replacement);
	return 1;
}

NOKPROBE_SYMBOL(redirect);

static int disarm(struct rvtlb_hook_set *set)
{
	unregister_kprobes(members, nr_members);
	rvtlb_free_insn_slots(members, nr_members);
	/* That saw out the handlers, but not the tasks that they redirected. */
	rvtlb_synchronize_tasks(true);
	return 0;
}

/* Only a kprobe knows the instruction there, which may be under another's breakpoint. */
static int register_disabled(struct rvtlb_hook_set *set)
{
	struct rvtlb_hook *hook;
	int err;

	nr_members = 0;
	for_each_hook(hook, set) {
		/* Afresh each time: registering leaves its marks in a kprobe. */
		probes[hook->index] = (struct probe) {
			.kprobe.addr = (void *)hook->body.start,
			.kprobe.pre_handler = redirect,
			.kprobe.flags = KPROBE_FLAG_DISABLED,
			.replacement = hook->replacement,
		};
		members[nr_members++] = &probes[hook->index].kprobe;
	}

	err = register_kprobes(members, nr_members);
	if (err)
		rvtlb_free_insn_slots(members, nr_members);
	return err;
}

/* For all of them before any is enabled, since a replacement may call another's original. */
static int move_first_instructions(struct rvtlb_hook_set *set, struct rvtlb_error *why)
{
	struct rvtlb_hook *hook;

	for_each_hook(hook, set) {
		u32 insn = probes[hook->index].kprobe.opcode;
		struct rvtlb_code start = { (u16 *)&insn, sizeof(insn), hook->body.start };
		int err = rvtlb_displace(hook, &start, 1, why);

		if (err)
			return err;
	}
	return 0;
}

static int enable(struct rvtlb_hook_set *set, struct rvtlb_error *why)
{
	struct rvtlb_hook *hook;

	for_each_hook(hook, set) {
		struct kprobe *kprobe = &probes[hook->index].kprobe;
		int err = enable_kprobe(kprobe);

		if (err)
			return rvtlb_refuse(why, err, "cannot arm a kprobe: %pe", ERR_PTR(err));

		rvtlb_hook_watch(hook, hook->body.start, READ_ONCE(*(u16 *)hook->body.start));
		/* With kprobes switched off, enabling one succeeds and does nothing. */
		if (hook->site_bits == (u16)kprobe->opcode)
			return rvtlb_refuse(why, -EBUSY,
					    "kprobes are switched off: write 1 to debugfs's kprobes/enabled");
	}
	return 0;
}

static int arm(struct rvtlb_hook_set *set, struct rvtlb_error *why)
{
	int err;

	if (rvtlb_insn_slots_run_low())
		return rvtlb_refuse(why, -ENOSPC,
				    "the kprobes' slots cannot be freed on this kernel: use another back end");

	err = register_disabled(set);
	if (err)
		return rvtlb_refuse(why, err, "cannot place the kprobes: %pe", ERR_PTR(err));

	err = move_first_instructions(set, why) ?: enable(set, why);
	if (err)
		disarm(set);
	return err;
}

const struct rvtlb_back_end rvtlb_kprobes_back_end = {
	.arm = arm,
	.disarm = disarm,
};

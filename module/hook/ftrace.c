// SPDX-License-Identifier: GPL-2.0-only
/*
 * Hooks by ftrace: a direct call, or a callback that changes the instruction
 * pointer. Either way one ftrace_ops serves all the entry points of a set. That
 * makes arming all or nothing, and costs one round of patching.
 */

#include <linux/ftrace.h>

#include "hook/back_end.h"

struct rvtlb_target rvtlb_flush_targets[RVTLB_NR_ENTRIES + 1] __read_mostly;
struct rvtlb_target rvtlb_switch_targets[2] __read_mostly;

static struct ftrace_set {
	void (*trampoline)(void);
	struct rvtlb_target *targets;
	unsigned int nr_targets;
	struct ftrace_ops ops;
} sets[RVTLB_NR_HOOK_SETS] = {
	[RVTLB_FLUSH_HOOKS] = { rvtlb_flush_trampoline, rvtlb_flush_targets },
	[RVTLB_SWITCH_HOOK] = { rvtlb_switch_trampoline, rvtlb_switch_targets },
};

static bool by_callback;
static struct ftrace_ops probe;	/* never registered */

/*
 * kernel.ftrace_enabled=0 would take the hooks away, and with them the paying
 * of debts. A permanent ops vetoes that, but register_ftrace_direct() may drop
 * the flag from its own. So this one traces a function that nobody calls. It
 * goes with the flush hooks, which are armed first and disarmed last.
 */
static noinline void never_called(void)
{
	WARN_ON_ONCE(1);
}

static notrace void ignore(unsigned long ip, unsigned long parent_ip,
			   struct ftrace_ops *ops, struct ftrace_regs *regs)
{
}

static struct ftrace_ops veto = {
	.func = ignore,
	.flags = FTRACE_OPS_FL_PERMANENT,
};

/* What trampoline.S does for a direct call. */
static notrace void redirect(unsigned long ip, unsigned long parent_ip,
			     struct ftrace_ops *ops, struct ftrace_regs *regs)
{
	const struct rvtlb_target *target = container_of(ops, struct ftrace_set, ops)->targets;

	while (target->body && target->body != ip + MCOUNT_INSN_SIZE)
		target++;
	if (target->body)
		ftrace_regs_set_instruction_pointer(regs, (unsigned long)target->replacement);
}

/* Only now: on 6.12 an ops whose filter was freed cannot be used again. */
static void free_filters(void)
{
	ftrace_free_filter(&sets[RVTLB_FLUSH_HOOKS].ops);
	ftrace_free_filter(&sets[RVTLB_SWITCH_HOOK].ops);
	ftrace_free_filter(&veto);
	ftrace_free_filter(&probe);
}

static int set_filters(struct rvtlb_error *why)
{
	const char *name = "rvtlb's own code";
	int id, err;

	err = ftrace_set_filter_ip(&veto, (unsigned long)never_called, 0, 0);

	for (id = 0; !err && id < RVTLB_NR_ENTRIES; id++) {
		struct rvtlb_entry *entry = &rvtlb_entries[id];
		struct ftrace_set *set = &sets[rvtlb_entry_set(id)];

		if (!entry->replacement)
			continue;

		/* The site ends in the call, whose offset is in its second half. */
		entry->hook = (const u16 *)(entry->body - sizeof(u32));
		entry->hook_bits = lower_16_bits(JALR_T0);

		name = entry->name;
		err = ftrace_set_filter_ip(&set->ops, entry->address, 0, 0);
		set->targets[set->nr_targets].body = entry->body;
		set->targets[set->nr_targets++].replacement = entry->replacement;
	}
	if (!err)
		return 0;

	free_filters();
	return rvtlb_refuse(why, err, "ftrace cannot trace %s: %pe", name, ERR_PTR(err));
}

static int prepare_callbacks(struct rvtlb_error *why)
{
	struct ftrace_set *set;

	by_callback = true;
	for (set = sets; set < sets + RVTLB_NR_HOOK_SETS; set++) {
		set->ops.func = redirect;
		set->ops.flags = FTRACE_OPS_FL_IPMODIFY;
	}
	return set_filters(why);
}

/* After an internal error ftrace shuts itself down, and leaves every site as it is. */
static bool ftrace_is_alive(void)
{
	return ftrace_set_filter_ip(&probe, (unsigned long)never_called, 0, 1) != -ENODEV;
}

static int register_set(struct ftrace_set *set)
{
	if (by_callback)
		return register_ftrace_function(&set->ops);
	return register_ftrace_direct(&set->ops, (unsigned long)set->trampoline);
}

static void unregister_set(struct ftrace_set *set)
{
	if (by_callback)
		unregister_ftrace_function(&set->ops);
	else
		unregister_ftrace_direct(&set->ops, (unsigned long)set->trampoline, false);
}

static int arm(enum rvtlb_hook_set set, struct rvtlb_error *why)
{
	bool with_veto = set == RVTLB_FLUSH_HOOKS;
	int err;

	if (!ftrace_is_alive())
		return rvtlb_refuse(why, -ENODEV,
				    "ftrace has shut itself down: see the kernel log");

	err = with_veto ? register_ftrace_function(&veto) : 0;
	if (err == -EBUSY)
		return rvtlb_refuse(why, err,
				    "ftrace is switched off: set kernel.ftrace_enabled=1");

	if (!err) {
		err = register_set(&sets[set]);
		if (!err)
			return 0;
		if (with_veto)
			unregister_ftrace_function(&veto);
	}

	if (!ftrace_is_alive())
		return rvtlb_refuse(why, -ENOTRECOVERABLE,
				    "ftrace shut itself down while patching");
	if (err == -EBUSY)
		return rvtlb_refuse(why, err,
				    "a function is taken by another direct call (BPF?) or a live patch: see tracing/enabled_functions, or load with hooks=kprobes");
	return rvtlb_refuse(why, err, "ftrace refused the hooks: %pe", ERR_PTR(err));
}

/*
 * For an ops in a module, ftrace waits for a tasks-RCU grace period. Nothing
 * in a replacement sleeps, so that sees every caller out.
 */
static int disarm(enum rvtlb_hook_set set)
{
	/* A failed attempt would clear the ops, which a dead ftrace goes on calling. */
	if (ftrace_is_alive()) {
		unregister_set(&sets[set]);
		if (set == RVTLB_FLUSH_HOOKS)
			unregister_ftrace_function(&veto);
	}
	return ftrace_is_alive() ? 0 : -ENOTRECOVERABLE;
}

const struct rvtlb_hooker rvtlb_direct_hooker = {
	.init = set_filters,
	.exit = free_filters,
	.arm = arm,
	.disarm = disarm,
};

const struct rvtlb_hooker rvtlb_callback_hooker = {
	.init = prepare_callbacks,
	.exit = free_filters,
	.arm = arm,
	.disarm = disarm,
};

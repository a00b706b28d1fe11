// SPDX-License-Identifier: GPL-2.0-only
/*
 * Hooks by ftrace: a direct call, or a callback that changes the instruction
 * pointer. Either way one ftrace_ops serves all the functions of the set. That
 * makes arming all or nothing, and costs one round of patching.
 */

#include <linux/ftrace.h>

#include "base/compat.h"
#include "base/sections.h"
#include "base/waiting.h"
#include "hook/back_end.h"
#include "hook/trampoline.h"
#include "text/tasks.h"

struct rvtlb_redirect rvtlb_redirects[RVTLB_MAX_HOOKS + 1] __hot_data;

/* A filter is set once, and kept until the module goes. */
struct filtered_ops {
	struct ftrace_ops ops;
	bool is_ready;
};

/* ftrace may read these on its way to the hook. */
static struct filtered_ops direct_call __hot_data, callback __hot_data;
static struct ftrace_ops probe;	/* never registered */

/*
 * kernel.ftrace_enabled=0 would take the hooks away. A permanent ops vetoes that, but
 * register_ftrace_direct() may drop the flag from its own. So this one traces a function
 * that nobody calls, for as long as ftrace has any of our hooks.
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
	const struct rvtlb_redirect *redirect = rvtlb_redirects;

	while (redirect->body && redirect->body != ip + MCOUNT_INSN_SIZE)
		redirect++;
	if (redirect->body && can_redirect(regs, redirect->body))
		callback_redirect(regs, (unsigned long)redirect->replacement);
}

/* Only now: on 6.12 an ops whose filter was freed cannot be used again. */
static void free_filters(void)
{
	ftrace_free_filter(&direct_call.ops);
	ftrace_free_filter(&callback.ops);
	ftrace_free_filter(&veto);
	ftrace_free_filter(&probe);
}

static int prepare(struct filtered_ops *ours, struct rvtlb_hook_set *set, struct rvtlb_error *why)
{
	struct rvtlb_redirect *redirect = rvtlb_redirects;
	struct rvtlb_hook *hook;

	for_each_hook(hook, set) {
		int err = ours->is_ready ? 0 :
			  ftrace_set_filter_ip(&ours->ops, hook->address, 0, 0);

		if (err)
			return rvtlb_refuse(why, err, "ftrace cannot trace %s: %pe", hook->name,
					    ERR_PTR(err));

		*redirect++ = (struct rvtlb_redirect) { hook->body.start, hook->replacement };
		rvtlb_hook_provide_original(hook, hook->body.start);
		/* The site ends in the call, whose offset is in its second half. */
		rvtlb_hook_watch(hook, hook->body.start - sizeof(u32), lower_16_bits(JALR_T0));
	}
	ours->is_ready = true;
	return 0;
}

/* After an internal error ftrace shuts itself down, and leaves every site as it is. */
static bool ftrace_is_alive(void)
{
	return ftrace_set_filter_ip(&probe, (unsigned long)never_called, 0, 1) != -ENODEV;
}

static int arm(struct rvtlb_hook_set *set, struct filtered_ops *ours, struct rvtlb_error *why)
{
	int err;

	if (!ftrace_is_alive())
		return rvtlb_refuse(why, -ENODEV,
				    "ftrace has shut itself down: see the kernel log");

	err = prepare(ours, set, why);
	if (err)
		return err;

	err = ftrace_set_filter_ip(&veto, (unsigned long)never_called, 0, 1) ?:
	      register_ftrace_function(&veto);
	if (err == -EBUSY)
		return rvtlb_refuse(why, err,
				    "ftrace is switched off: set kernel.ftrace_enabled=1");

	if (!err) {
		err = ours == &callback ? register_ftrace_function(&ours->ops) :
		      register_ftrace_direct(&ours->ops, (unsigned long)rvtlb_trampoline);
		if (!err)
			return 0;
		unregister_ftrace_function(&veto);
	}

	if (!ftrace_is_alive())
		return rvtlb_refuse(why, -ENOTRECOVERABLE,
				    "ftrace shut itself down while patching");
	if (err == -EBUSY)
		return rvtlb_refuse(why, err,
				    "a function is taken by another direct call (BPF?) or a live patch: see tracing/enabled_functions, or load with hooks=auto");
	return rvtlb_refuse(why, err, "ftrace refused the hooks: %pe", ERR_PTR(err));
}

/*
 * For an ops in a module, ftrace waits for a tasks-RCU grace period. Nothing
 * in a replacement sleeps, so that sees every caller out. Built in, we have to wait.
 */
static int disarm(struct rvtlb_hook_set *set)
{
	/* A failed attempt would clear the ops, which a dead ftrace goes on calling. */
	if (!ftrace_is_alive())
		return -ENOTRECOVERABLE;

	rvtlb_wait_begin("any task that is preempted in rvtlb, and ftrace's workers, to get a CPU");
	if (set->back_end == RVTLB_DIRECT)
		unregister_ftrace_direct(&direct_call.ops, (unsigned long)rvtlb_trampoline, false);
	else
		unregister_ftrace_function(&callback.ops);
	unregister_ftrace_function(&veto);
	rvtlb_wait_end();
	if (RVTLB_BUILT_IN)
		rvtlb_synchronize_tasks(true);
	return ftrace_is_alive() ? 0 : -ENOTRECOVERABLE;
}

static int arm_direct(struct rvtlb_hook_set *set, struct rvtlb_error *why)
{
	return arm(set, &direct_call, why);
}

const struct rvtlb_back_end rvtlb_direct_back_end = {
	.arm = arm_direct,
	.disarm = disarm,
};

static int arm_callback(struct rvtlb_hook_set *set, struct rvtlb_error *why)
{
	callback.ops.func = redirect;
	callback.ops.flags |= CALLBACK_FLAGS;
	return arm(set, &callback, why);
}

const struct rvtlb_back_end rvtlb_callback_back_end = {
	.arm = arm_callback,
	.disarm = disarm,
	.exit = free_filters,	/* that of the direct call too */
};

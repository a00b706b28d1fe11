// SPDX-License-Identifier: GPL-2.0-only

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>
#include <linux/sched.h>
#include <linux/string.h>
#include <linux/workqueue.h>
#include <rvtlb/rules.h>

#include "base/compat.h"
#include "base/machine.h"
#include "base/sections.h"
#include "base/waiting.h"
#include "hook/back_end.h"
#include "hook/hooks.h"

#define CHECK_PERIOD	(2 * HZ)
#define ANY_BACK_END	RVTLB_NR_BACK_ENDS

/* The cheapest first, except that a direct call leaves the function open to kprobes. */
static const struct rvtlb_back_end *const back_ends[RVTLB_NR_BACK_ENDS] = {
	[RVTLB_DIRECT] = HAS_FTRACE_HOOKS ? &rvtlb_direct_back_end : NULL,
	[RVTLB_PATCH] = &rvtlb_patch_back_end,
	[RVTLB_CALLBACK] = HAS_FTRACE_HOOKS ? &rvtlb_callback_back_end : NULL,
	[RVTLB_KPROBES] = &rvtlb_kprobes_back_end,
};

static const char * const names[RVTLB_NR_BACK_ENDS] = { RVTLB_BACK_END_NAMES };

static struct rvtlb_hook_set *sets[RVTLB_MAX_SETS], *removable;
static enum rvtlb_back_end_id wanted = ANY_BACK_END;

/* The one back end that @set has to use, or ANY_BACK_END. */
static enum rvtlb_back_end_id bound_to(const struct rvtlb_hook_set *set)
{
	return set->removable ? wanted : RVTLB_PATCH;
}

static bool may_use(enum rvtlb_back_end_id id, const struct rvtlb_hook_set *set)
{
	return (bound_to(set) == id || bound_to(set) == ANY_BACK_END) &&
	       !rvtlb_back_end_unsupported(id, &rvtlb_machine);
}

/* If no back end may be used, this returns the one whose reason is most useful to the user. */
static enum rvtlb_back_end_id first_back_end(const struct rvtlb_hook_set *set)
{
	unsigned int nth;

	for (nth = 0; nth < RVTLB_NR_BACK_ENDS; nth++)
		if (may_use(rvtlb_back_end_in_turn(nth, &rvtlb_machine), set))
			return rvtlb_back_end_in_turn(nth, &rvtlb_machine);
	return bound_to(set) == ANY_BACK_END ? RVTLB_PATCH : bound_to(set);
}

static int check(enum rvtlb_back_end_id id, struct rvtlb_error *why)
{
	const char *reason = rvtlb_back_end_unsupported(id, &rvtlb_machine);

	return reason ? rvtlb_refuse(why, -EOPNOTSUPP, "hooks=%s: %s", names[id], reason) : 0;
}

static int __init choose_back_end(const char *name, struct rvtlb_error *why)
{
	if (!strcasecmp(name, "auto"))
		return 0;

	for (wanted = 0; wanted < RVTLB_NR_BACK_ENDS; wanted++)
		if (!strcasecmp(name, names[wanted]))
			return 0;
	return rvtlb_refuse(why, -EINVAL,
			    "no such hooks: \"%*pE\"; choose from auto direct patch callback kprobes",
			    (int)strlen(name), name);
}

static bool warned;

/* One of an armed set that someone has taken away, or NULL. */
static const struct rvtlb_hook *find_lost(const struct rvtlb_hook_set *set)
{
	const struct rvtlb_hook *hook;

	for_each_hook(hook, set)
		if (set->back_end != RVTLB_PATCH && rvtlb_hook_is_gone(hook))
			return hook;
	return NULL;
}

static void warn_if_lost(void)
{
	const struct rvtlb_hook *lost = find_lost(removable);

	if (lost && !warned)
		pr_warn("lost the hook on %s(), so the kernel's own code runs: was a kprobe removed or switched off?\n",
			lost->name);
	warned = lost;
}

static void check_hooks(struct work_struct *work);

/* Without its hook no code of ours runs, so it takes a timer to notice. That wakes no idle hart. */
static DECLARE_DEFERRABLE_WORK(checker, check_hooks);

static void schedule_check(void)
{
	unsigned int cpu, housekeeper = WORK_CPU_UNBOUND;

	preempt_disable();	/* That keeps the CPU online. */
	for_each_online_cpu(cpu)
		if (!cpumask_test_cpu(cpu, &rvtlb_isolated_harts))
			housekeeper = min(housekeeper, cpu);
	schedule_delayed_work_on(housekeeper, &checker, CHECK_PERIOD);
	preempt_enable();
}

static void check_hooks(struct work_struct *work)
{
	warn_if_lost();
	schedule_check();
}

int __init rvtlb_hooks_init(const char *back_end, struct rvtlb_error *why)
{
	const struct rvtlb_hook_set any = { .removable = true };

	return choose_back_end(back_end, why) ?: check(first_back_end(&any), why);
}

int __init rvtlb_hooks_add(struct rvtlb_hook_set *set, struct rvtlb_error *why)
{
	static unsigned int nr_sets __initdata;

	set->index = nr_sets++;
	sets[set->index] = set;
	if (set->removable)
		removable = set;
	set->back_end = first_back_end(set);
	return rvtlb_hook_set_find(set, why);
}

/*
 * A dead ftrace patches nothing, so the kernel goes on calling us. We can pass
 * every call back, but our text has to stay.
 */
static void get_stuck(struct rvtlb_hook_set *set)
{
	pr_crit("ftrace has shut itself down: the hooks and the module have to stay\n");
	__module_get(THIS_MODULE);
	WRITE_ONCE(set->state, RVTLB_STUCK);
}

void rvtlb_hooks_exit(void)
{
	unsigned int i;

	/* If we got stuck in init or exit, only never returning keeps a module's text. */
	while (!RVTLB_BUILT_IN && removable->state == RVTLB_STUCK) {
		rvtlb_wait_begin("a reboot, since ftrace has shut itself down");
		schedule_timeout_idle(MAX_SCHEDULE_TIMEOUT);
	}

	for (i = 0; i < ARRAY_SIZE(sets) && sets[i]; i++)
		WARN_ON_ONCE(sets[i]->state != RVTLB_UNHOOKED);
	for (i = 0; i < ARRAY_SIZE(back_ends); i++)
		if (back_ends[i] && back_ends[i]->exit)
			back_ends[i]->exit();
}

int rvtlb_hooks_arm(struct rvtlb_hook_set *set, struct rvtlb_error *why)
{
	struct rvtlb_error later_why;
	int refusal = 0, err;
	unsigned int nth;

	might_sleep();
	if (set->state == RVTLB_HOOKED && find_lost(set))
		return rvtlb_refuse(why, -EBUSY,
				    "a hook is lost: switch kprobes on, or set policy=stock first");
	if (set->state == RVTLB_HOOKED)
		return 0;
	if (set->state == RVTLB_STUCK)
		return rvtlb_refuse(why, -ENODEV,
				    "ftrace has shut itself down: see the kernel log");

	for (nth = 0; nth < RVTLB_NR_BACK_ENDS; nth++) {
		enum rvtlb_back_end_id id = rvtlb_back_end_in_turn(nth, &rvtlb_machine);

		if (!may_use(id, set))
			continue;

		err = back_ends[id]->arm(set, refusal ? &later_why : why);
		if (!err) {
			if (refusal && set->back_end != id)
				pr_info("using hooks=%s, since %s\n", names[id], why->text);
			WRITE_ONCE(set->back_end, id);
			smp_store_release(&set->state, RVTLB_HOOKED);	/* for rvtlb_hook_state() */
			if (id != RVTLB_PATCH)
				schedule_check();
			return 0;
		}

		refusal = refusal ?: err;
		if (err == -ENOTRECOVERABLE) {
			get_stuck(set);
			break;
		}
	}
	return refusal ?: check(set->back_end, why);
}

void rvtlb_hooks_disarm(struct rvtlb_hook_set *set)
{
	might_sleep();
	if (set->state != RVTLB_HOOKED)
		return;

	/* The checker is not to take our own removal for a loss. */
	if (set->back_end != RVTLB_PATCH) {
		cancel_delayed_work_sync(&checker);
		warn_if_lost();
		warned = false;
	}
	if (back_ends[set->back_end]->disarm(set))
		get_stuck(set);
	else
		WRITE_ONCE(set->state, RVTLB_UNHOOKED);
}

const char *rvtlb_hooks_back_end(const struct rvtlb_hook_set *set)
{
	return names[READ_ONCE(set->back_end)];
}

const char *rvtlb_hook_state(const struct rvtlb_hook_set *set, const struct rvtlb_hook *hook)
{
	static const char * const words[] = { "unhooked", "hooked", "stuck" };
	/* Pairs with rvtlb_hooks_arm(): until then the hook may have no site. */
	enum rvtlb_hook_state state = smp_load_acquire(&set->state);

	if (!hook->replacement)
		return "absent";
	if (state == RVTLB_HOOKED && rvtlb_hook_is_gone(hook))
		return words[RVTLB_UNHOOKED];
	return words[state];
}

// SPDX-License-Identifier: GPL-2.0-only

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>
#include <linux/sched.h>
#include <linux/string.h>

#include "compat.h"
#include "hook/back_end.h"
#include "hook/hooks.h"
#include "symbols.h"

/* The cheapest first. */
static const struct way {
	const char *name, *option;
	const struct rvtlb_hooker *hooker;	/* NULL without the option */
} ways[] = {
	{ "direct", "CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS",
	  HAS_DIRECT_CALLS ? &rvtlb_direct_hooker : NULL },
	{ "callback", "CONFIG_DYNAMIC_FTRACE_WITH_ARGS",
	  IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_ARGS) ? &rvtlb_callback_hooker : NULL },
	{ "kprobes", "CONFIG_KPROBES",
	  IS_ENABLED(CONFIG_KPROBES) ? &rvtlb_kprobe_hooker : NULL },
};

#define KPROBES	(&ways[ARRAY_SIZE(ways) - 1])

static const struct way *way, *fallback;
static enum { UNHOOKED, HOOKED, STUCK } states[RVTLB_NR_HOOK_SETS];

static int __init find_entries(struct rvtlb_error *why)
{
	struct rvtlb_entry *entry;

	for (entry = rvtlb_entries; entry < rvtlb_entries + RVTLB_NR_ENTRIES; entry++) {
		if (!entry->replacement)
			continue;

		entry->address = rvtlb_symbol(entry->name);
		if (!entry->address)
			return rvtlb_refuse(why, -EOPNOTSUPP, "the kernel has no function %s()",
					    entry->name);
		entry->body = rvtlb_function_body(entry->address);
	}
	return 0;
}

static int __init choose_way(const char *name, struct rvtlb_error *why)
{
	bool any = !strcasecmp(name, "auto");

	for (way = ways; way < ways + ARRAY_SIZE(ways); way++) {
		if (!any && strcasecmp(name, way->name))
			continue;
		if (any && way->hooker && way != KPROBES && KPROBES->hooker)
			fallback = KPROBES;
		if (way->hooker)
			return 0;
		if (!any)
			return rvtlb_refuse(why, -EOPNOTSUPP, "hooks=%s: the kernel lacks %s",
					    way->name, way->option);
	}

	if (any)
		return rvtlb_refuse(why, -EOPNOTSUPP,
				    "the kernel needs CONFIG_FUNCTION_TRACER or CONFIG_KPROBES");
	return rvtlb_refuse(why, -EINVAL,
			    "no such hooks: \"%*pE\"; choose from auto direct callback kprobes",
			    (int)strlen(name), name);
}

/* With hooks=auto, what ftrace refuses while the module loads is tried with kprobes. */
static bool fall_back(const struct rvtlb_error *why)
{
	if (!fallback || THIS_MODULE->state != MODULE_STATE_COMING)
		return false;

	pr_info("trying hooks=%s, since %s\n", fallback->name, why->text);
	way = fallback;
	fallback = NULL;
	return true;
}

/* Find every entry point, and a way to hook them. Nothing is patched yet. */
int __init rvtlb_hooks_init(const char *name, struct rvtlb_error *why)
{
	int err;

	/* We call the kernel's functions past their patch sites, where there is no type hash. */
	if (KERNEL_CHECKS_CALLS)
		return rvtlb_refuse(why, -EOPNOTSUPP, "the kernel is built with CONFIG_CFI");

	err = choose_way(name, why) ?: find_entries(why);
	if (err)
		return err;

	err = way->hooker->init(why);
	return err && fall_back(why) ? way->hooker->init(why) : err;
}

/*
 * A dead ftrace patches nothing, so the kernel goes on calling us. We can pass
 * every call back, but our text has to stay.
 */
static void get_stuck(enum rvtlb_hook_set set)
{
	pr_crit("ftrace has shut itself down: the hooks and the module have to stay\n");
	__module_get(THIS_MODULE);
	WRITE_ONCE(states[set], STUCK);
}

void rvtlb_hooks_exit(void)
{
	/* If that happened in init or exit, only never returning keeps the text. */
	while (states[RVTLB_FLUSH_HOOKS] == STUCK || states[RVTLB_SWITCH_HOOK] == STUCK)
		schedule_timeout_idle(MAX_SCHEDULE_TIMEOUT);

	if (way->hooker->exit)
		way->hooker->exit();
}

/* Hook all of @set or none. */
int rvtlb_hooks_arm(enum rvtlb_hook_set set, struct rvtlb_error *why)
{
	const struct rvtlb_hooker *first = way->hooker;
	int err = states[set] == HOOKED ? 0 : first->arm(set, why);

	/* The flush hooks are armed before any other. */
	if (err && err != -ENOTRECOVERABLE && set == RVTLB_FLUSH_HOOKS && fall_back(why)) {
		first->exit();
		err = way->hooker->init(why) ?: way->hooker->arm(set, why);
	}

	if (!err)
		smp_store_release(&states[set], HOOKED);	/* for rvtlb_hook_state() */
	else if (err == -ENOTRECOVERABLE)
		get_stuck(set);
	return err;
}

/* Unless we get stuck, no task is left inside a replacement, not even a preempted one. */
void rvtlb_hooks_disarm(enum rvtlb_hook_set set)
{
	if (states[set] != HOOKED)
		return;

	if (way->hooker->disarm(set))
		get_stuck(set);
	else
		WRITE_ONCE(states[set], UNHOOKED);
}

const char *rvtlb_hooks_way(void)
{
	return way->name;
}

const char *rvtlb_hook_state(enum rvtlb_entry_id id)
{
	static const char * const words[] = { "unhooked", "hooked", "stuck" };
	/* Pairs with rvtlb_hooks_arm(): until then the entry may name no hook. */
	int state = smp_load_acquire(&states[rvtlb_entry_set(id)]);

	if (!rvtlb_entries[id].replacement)
		return "absent";
	if (state == HOOKED && rvtlb_hook_is_gone(&rvtlb_entries[id]))
		return words[UNHOOKED];
	return words[state];
}

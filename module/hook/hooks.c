// SPDX-License-Identifier: GPL-2.0-only

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>
#include <linux/sched.h>
#include <linux/string.h>

#include "base/compat.h"
#include "hook/back_end.h"
#include "hook/hooks.h"
#include "hook/moved.h"

/* The cheapest first, except that a direct call leaves the function open to kprobes. */
static const struct rvtlb_back_end *const back_ends[] = {
	&rvtlb_direct_back_end, &rvtlb_patch_back_end, &rvtlb_callback_back_end,
	&rvtlb_kprobes_back_end, NULL
};

static const struct rvtlb_back_end *const patch_first[] = {
	&rvtlb_patch_back_end, &rvtlb_direct_back_end, &rvtlb_callback_back_end,
	&rvtlb_kprobes_back_end, NULL
};

#define for_each_back_end(each, set) \
	for ((each) = (set)->prefers_patch ? patch_first : back_ends; *(each); (each)++)

static const struct rvtlb_back_end *wanted;	/* NULL for hooks=auto */
static bool any_stuck;

static bool is_able(const struct rvtlb_back_end *back_end, const struct rvtlb_hook_set *set)
{
	if (set->needs_patch)
		return back_end == &rvtlb_patch_back_end;
	/* If a patch is refused for a user's kprobe, ours would silence that: only on request. */
	return !set->untraceable || back_end == &rvtlb_patch_back_end ||
	       (back_end == &rvtlb_kprobes_back_end && back_end == wanted);
}

/* The user's choice holds for each set that it is able to hook. */
static bool is_bound(const struct rvtlb_hook_set *set)
{
	return wanted && is_able(wanted, set);
}

static bool may_use(const struct rvtlb_back_end *back_end, const struct rvtlb_hook_set *set)
{
	return (is_bound(set) ? back_end == wanted : is_able(back_end, set)) &&
	       !back_end->obstacle();
}

/* If none may be used, this is the one whose obstacle is most worth telling. */
static const struct rvtlb_back_end *first_back_end(const struct rvtlb_hook_set *set)
{
	const struct rvtlb_back_end *const *each;

	for_each_back_end(each, set)
		if (may_use(*each, set))
			return *each;
	return is_bound(set) ? wanted : &rvtlb_patch_back_end;
}

static int check(const struct rvtlb_back_end *back_end, struct rvtlb_error *why)
{
	const char *obstacle = back_end->obstacle();

	if (obstacle)
		return rvtlb_refuse(why, -EOPNOTSUPP, "hooks=%s: %s", back_end->name, obstacle);
	return 0;
}

static int __init choose_back_end(const char *name, struct rvtlb_error *why)
{
	const struct rvtlb_back_end *const *each;

	if (!strcasecmp(name, "auto"))
		return 0;

	for (each = back_ends; *each; each++) {
		if (!strcasecmp(name, (*each)->name)) {
			wanted = *each;
			return 0;
		}
	}
	return rvtlb_refuse(why, -EINVAL,
			    "no such hooks: \"%*pE\"; choose from auto direct patch callback kprobes",
			    (int)strlen(name), name);
}

int __init rvtlb_hooks_init(const char *back_end, struct rvtlb_error *why)
{
	const struct rvtlb_hook_set ordinary = { };

	/* We call the kernel's functions past their patch sites, where there is no type hash. */
	if (KERNEL_CHECKS_CALLS)
		return rvtlb_refuse(why, -EOPNOTSUPP, "the kernel is built with CONFIG_CFI");

	rvtlb_moved_init();
	return choose_back_end(back_end, why) ?: check(first_back_end(&ordinary), why);
}

int __init rvtlb_hooks_add(struct rvtlb_hook_set *set, void *const *replacements,
			   struct rvtlb_error *why)
{
	static unsigned int nr_sets __initdata;

	set->index = nr_sets++;
	set->back_end = first_back_end(set);
	return rvtlb_hook_set_find(set, replacements, why);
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
	any_stuck = true;
}

void rvtlb_hooks_exit(void)
{
	const struct rvtlb_back_end *const *each;

	/* If we got stuck in init or exit, only never returning keeps the text. */
	while (any_stuck)
		schedule_timeout_idle(MAX_SCHEDULE_TIMEOUT);

	for (each = back_ends; *each; each++)
		if ((*each)->exit)
			(*each)->exit();
}

int rvtlb_hooks_arm(struct rvtlb_hook_set *set, struct rvtlb_error *why)
{
	const struct rvtlb_back_end *const *each;
	struct rvtlb_error later_why;
	int refusal = 0, err;

	might_sleep();
	if (set->state == RVTLB_HOOKED)
		return 0;
	if (set->state == RVTLB_STUCK)
		return rvtlb_refuse(why, -ENODEV,
				    "ftrace has shut itself down: see the kernel log");

	for_each_back_end(each, set) {
		if (!may_use(*each, set))
			continue;

		err = (*each)->arm(set, refusal ? &later_why : why);
		if (!err) {
			if (refusal && set->back_end != *each)
				pr_info("using hooks=%s, since %s\n", (*each)->name, why->text);
			WRITE_ONCE(set->back_end, *each);
			smp_store_release(&set->state, RVTLB_HOOKED);	/* for rvtlb_hook_state() */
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

	if (set->back_end->disarm(set))
		get_stuck(set);
	else
		WRITE_ONCE(set->state, RVTLB_UNHOOKED);
}

const char *rvtlb_hooks_obstacle(const struct rvtlb_hook_set *set)
{
	return first_back_end(set)->obstacle();
}

bool rvtlb_hooks_are_patches(const struct rvtlb_hook_set *set)
{
	return set->back_end == &rvtlb_patch_back_end;
}

const char *rvtlb_hooks_back_end(const struct rvtlb_hook_set *set)
{
	return READ_ONCE(set->back_end)->name;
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

// SPDX-License-Identifier: GPL-2.0-only

#include <linux/cpumask.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "config/change.h"
#include "fault/patch.h"
#include "flush/entry.h"
#include "hook/hooks.h"
#include "lazy/follow.h"

/* Before the first settings and after the last, all is left to the kernel. */
static struct rvtlb_state dormant;

struct rvtlb_state __rcu *rvtlb_state __read_mostly = RCU_INITIALIZER(&dormant);

/* Serialises changes, and so the arming of hooks. */
static DEFINE_MUTEX(settings_lock);
static struct rvtlb_error last_error = { "none" };

static struct rvtlb_state *locked_state(void)
{
	return rcu_dereference_protected(rvtlb_state, lockdep_is_held(&settings_lock));
}

static void keep_only_for(const struct rvtlb_state *state)
{
	if (!state->patches_faults)
		rvtlb_fault_patch_disarm();
	if (!state->follows)
		rvtlb_follow_stop();
	if (!state->policy.hooks)
		rvtlb_hooks_disarm(&rvtlb_flush_hooks);
}

/*
 * What the new state needs is set up while the old one still rules, and what
 * only the old one needed is taken down afterwards. Only the first can fail.
 */
static int enter_state(struct rvtlb_state *new, struct rvtlb_error *why)
{
	struct rvtlb_state *old = locked_state();
	int err;

	err = new->policy.hooks ? rvtlb_hooks_arm(&rvtlb_flush_hooks, why) : 0;
	if (!err && new->follows)
		err = rvtlb_follow_start(why);
	if (!err && new->patches_faults)
		err = rvtlb_fault_patch_arm(why);
	if (err) {
		keep_only_for(old);
		return err;
	}

	rcu_assign_pointer(rvtlb_state, new);
	/* The caller may tell another hart to go ahead as soon as we return. */
	smp_mb();

	if (old->policy.spares && !new->policy.spares)
		rvtlb_catch_up_everywhere();
	keep_only_for(new);

	if (old != &dormant)
		kfree_rcu(old, rcu);
	return 0;
}

static struct rvtlb_state *make_state(const struct rvtlb_settings *settings)
{
	const struct rvtlb_policy *policy = &rvtlb_policies[settings->policy];
	bool has_ranges = policy->batches && settings->batch == RVTLB_BATCH_TRACKED;
	unsigned int fault_threshold = rvtlb_plan_fault_threshold(settings);
	struct rvtlb_state *state;

	state = kzalloc(struct_size(state, records, has_ranges ? rvtlb_ranges_table_size() : 0),
			GFP_KERNEL);
	if (!state)
		return NULL;

	state->settings = *settings;
	state->policy = *policy;
	state->ranges = has_ranges ? state->table : NULL;
	state->follows = policy->spares || (policy->hooks && settings->profile);
	state->patches_faults = policy->flushes && settings->fault_threshold != RVTLB_FAULT_OFF;
	state->plain_page_faults = fault_threshold && fault_threshold != RVTLB_THRESHOLD_BALANCE &&
				   settings->fence != RVTLB_FENCE_SINVAL;
	if (nr_cpu_ids <= BITS_PER_LONG && !settings->profile && !policy->revise)
		state->shortcut = policy->flushes ? RVTLB_SHORTCUT_FLUSH : RVTLB_SHORTCUT_COUNT;
	return state;
}

static int commit(const struct rvtlb_settings *settings, struct rvtlb_error *why)
{
	struct rvtlb_state *new = make_state(settings);
	int err;

	if (!new)
		return rvtlb_refuse(why, -ENOMEM, "out of memory");

	err = enter_state(new, why);
	if (err)
		kfree(new);
	return err;
}

int rvtlb_settings_start(const struct rvtlb_settings *settings, struct rvtlb_error *why)
{
	int err;

	mutex_lock(&settings_lock);
	err = commit(settings, why);
	mutex_unlock(&settings_lock);
	return err;
}

void rvtlb_settings_stop(void)
{
	mutex_lock(&settings_lock);
	enter_state(&dormant, NULL);
	mutex_unlock(&settings_lock);
}

void rvtlb_settings_read(struct rvtlb_settings *settings)
{
	preempt_disable();
	*settings = rvtlb_current()->settings;
	preempt_enable();
}

static int write_locked(enum rvtlb_knob_id id, const char *text, size_t len,
			struct rvtlb_error *why)
{
	struct rvtlb_settings settings = locked_state()->settings;
	char *copy;
	int err;

	if (len >= PAGE_SIZE)
		return rvtlb_refuse(why, -E2BIG, "a write must be under %lu bytes", PAGE_SIZE);
	/* Programs often write a string with its terminator. */
	if (strnlen(text, len) + 1 < len)
		return rvtlb_refuse(why, -EINVAL, "the text has a NUL byte in it");

	copy = kmemdup_nul(text, len, GFP_KERNEL);
	if (!copy)
		return rvtlb_refuse(why, -ENOMEM, "out of memory");

	if (id == RVTLB_ANY_KNOBS)
		err = rvtlb_knobs_parse(copy, &settings, why);
	else
		err = rvtlb_knob_parse(id, copy, &settings, why);
	kfree(copy);

	return err ?: commit(&settings, why);
}

/* Apply all of @text or none of it. Of PAGE_SIZE bytes or more, none is read. */
int rvtlb_settings_write(enum rvtlb_knob_id id, const char *text, size_t len)
{
	struct rvtlb_error why;
	int err;

	mutex_lock(&settings_lock);
	err = write_locked(id, text, len, &why);
	if (err)
		last_error = why;
	mutex_unlock(&settings_lock);
	return err;
}

/* Record why a write to some other file was refused. Returns @err. */
int rvtlb_settings_refuse(int err, const char *reason)
{
	mutex_lock(&settings_lock);
	err = rvtlb_refuse(&last_error, err, "%s", reason);
	mutex_unlock(&settings_lock);
	return err;
}

void rvtlb_settings_last_error(struct rvtlb_error *why)
{
	mutex_lock(&settings_lock);
	*why = last_error;
	mutex_unlock(&settings_lock);
}

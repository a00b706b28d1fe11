// SPDX-License-Identifier: GPL-2.0-only

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/ktime.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "config/change.h"
#include "config/policies.h"
#include "fault/patch.h"
#include "flush/icache.h"
#include "flush/original.h"
#include "flush/reclaim.h"
#include "flush/state.h"
#include "hook/hooks.h"
#include "lazy/eqs.h"
#include "lazy/isolated.h"
#include "lazy/park.h"
#include "lazy/track.h"
#include "lazy/uaccess.h"
#include "watch/notes.h"
#include "watch/watch.h"

/* Serialises changes, and so the arming of hooks. */
static DEFINE_MUTEX(settings_lock);

/* A change may wait for long, so what "info" reads has a lock of its own. */
static DEFINE_MUTEX(info_lock);
static struct rvtlb_error last_error = { "none" };
static u64 changed_ns;

static struct rvtlb_state *locked_state(void)
{
	return rcu_dereference_protected(rvtlb_state, lockdep_is_held(&settings_lock));
}

static bool patches_faults(const struct rvtlb_state *state)
{
	return state->policy.flushes && state->settings.fault_threshold != RVTLB_FAULT_OFF;
}

static bool takes_notes(const struct rvtlb_state *state)
{
	return state->policy.hooks && state->settings.profile;
}

/* Take out of the kernel whatever @state does not need. */
static void keep_only_for(const struct rvtlb_state *state)
{
	if (!takes_notes(state))
		rvtlb_hooks_disarm(&rvtlb_note_hooks);
	if (!patches_faults(state))
		rvtlb_fault_patch_disarm();
	if (!state->defers_kernel)
		rvtlb_eqs_stop();
	if (!state->batches_reclaim)
		rvtlb_reclaim_stop();
	if (!state->policy.defers)
		rvtlb_hooks_disarm(&rvtlb_uaccess_hooks);
	if (!state->tracks)
		rvtlb_track_stop();
	if (!state->policy.hooks) {
		rvtlb_hooks_disarm(&rvtlb_icache_hooks);
		rvtlb_hooks_disarm(&rvtlb_flush_hooks);
	}
}

/* Where it would only count, a policy does without those hooks, and "info" shows as much. */
static int hook_flushes(const struct rvtlb_state *state, struct rvtlb_error *why)
{
	int err = rvtlb_hooks_arm(&rvtlb_flush_hooks, why);

	if (err)
		return err;
	err = rvtlb_hooks_arm(&rvtlb_icache_hooks, why);
	return state->defers_fence_i ? err : 0;
}

static void note_change(const struct rvtlb_state *old, const struct rvtlb_state *new)
{
	if (old == &rvtlb_dormant)
		pr_info("version " RVTLB_VERSION ", policy=%s, hooks=%s\n", new->policy.name,
			rvtlb_hooks_back_end(&rvtlb_flush_hooks));
	else if (new != &rvtlb_dormant && new->settings.policy != old->settings.policy)
		pr_info("policy=%s, was %s\n", new->policy.name, old->policy.name);
	else if (!memcmp(&new->settings, &old->settings, sizeof(new->settings)))
		return;

	mutex_lock(&info_lock);
	changed_ns = ktime_get_mono_fast_ns();
	mutex_unlock(&info_lock);
}

/*
 * What the new state needs is set up while the old one still rules, and what
 * only the old one needed is taken down afterwards. Only the first can fail.
 */
static int enter_state(struct rvtlb_state *new, struct rvtlb_error *why)
{
	struct rvtlb_state *old = locked_state();
	int err;

	err = new->policy.hooks ? hook_flushes(new, why) : 0;
	if (!err && new->batches_reclaim)
		err = rvtlb_reclaim_start(why);
	if (!err && new->tracks)
		err = rvtlb_track_start(why);
	if (!err && new->policy.defers)
		err = rvtlb_hooks_arm(&rvtlb_uaccess_hooks, why);
	if (!err && new->defers_kernel)
		err = rvtlb_hooks_arm(&rvtlb_eqs_hooks, why);
	if (!err && patches_faults(new))
		err = rvtlb_fault_patch_arm(why);
	if (err) {
		keep_only_for(old);
		return err;
	}
	/* A kprobe may be in the way. The watches then know less, and "info" shows as much. */
	if (takes_notes(new))
		rvtlb_hooks_arm(&rvtlb_note_hooks, why);

	note_change(old, new);
	if (new->policy.defers)
		rvtlb_allow_deferral();
	else
		rvtlb_trust_marks(false);
	if (new->settings.profile)
		static_branch_inc(&rvtlb_reporting);
	rcu_assign_pointer(rvtlb_state, new);
	/* The caller may tell another hart to go ahead as soon as we return. */
	smp_mb();

	rvtlb_trust_marks(new->policy.defers);
	rvtlb_parking_set(new->policy.defers ? new->settings.park : RVTLB_PARK_OFF,
			  new->parks_by_ipi);
	if (new->policy.flushes && !old->policy.flushes)
		rvtlb_reclaim_take_over();
	if (old->policy.defers && !new->policy.defers)
		rvtlb_run_deferred_everywhere();
	if (old->settings.profile)
		static_branch_dec(&rvtlb_reporting);
	keep_only_for(new);

	if (old != &rvtlb_dormant)
		kfree_rcu(old, rcu);
	return 0;
}

static int commit(const struct rvtlb_settings *settings, struct rvtlb_error *why)
{
	struct rvtlb_state *new = rvtlb_state_alloc(settings, &rvtlb_policies[settings->policy]);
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
	/* "info" shows these for as long as the rest takes. */
	rvtlb_dormant.settings = locked_state()->settings;
	rvtlb_dormant.settings.policy = RVTLB_STOCK;
	rvtlb_dormant.settings.profile = false;
	WARN_ON_ONCE(enter_state(&rvtlb_dormant, NULL));
	mutex_unlock(&settings_lock);
}

void rvtlb_settings_read(struct rvtlb_settings *settings)
{
	preempt_disable();
	*settings = rvtlb_current()->settings;
	preempt_enable();
}

u64 rvtlb_settings_changed_ns(void)
{
	u64 when;

	mutex_lock(&info_lock);
	when = changed_ns;
	mutex_unlock(&info_lock);
	return when;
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

int rvtlb_settings_write(enum rvtlb_knob_id id, const char *text, size_t len)
{
	struct rvtlb_error why;
	int err;

	mutex_lock(&settings_lock);
	err = write_locked(id, text, len, &why);
	if (err)
		rvtlb_settings_refuse(err, why.text);
	mutex_unlock(&settings_lock);
	return err;
}

int rvtlb_settings_refuse(int err, const char *reason)
{
	mutex_lock(&info_lock);
	err = rvtlb_refuse(&last_error, err, "%s", reason);
	mutex_unlock(&info_lock);
	return err;
}

void rvtlb_settings_last_error(struct rvtlb_error *why)
{
	mutex_lock(&info_lock);
	*why = last_error;
	mutex_unlock(&info_lock);
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * The module parameters. The kernel lets them be written before init and after
 * exit, so a knob is only recorded before, and refused after. It calls the
 * setters under the module's parameter lock, which also covers @phase.
 */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>
#include <linux/string.h>
#include <rvtlb/rules.h>

#include "base/machine.h"
#include "base/sections.h"
#include "config/change.h"
#include "config/policies.h"
#include "ui.h"

static enum { LOADING, LIVE, GONE } phase;

/* Static, since nothing of ours runs if the kernel gives up before init. */
static struct {
	bool given, too_long;
	char text[64];
} at_load[RVTLB_NR_KNOBS];

static char hooks[16] = "auto";

/* A change can wait for long, and all that is built in shares one lock. There LIVE is for good. */
static int write_knob(enum rvtlb_knob_id id, const char *text)
{
	int err;

	if (RVTLB_BUILT_IN)
		kernel_param_unlock(THIS_MODULE);
	err = rvtlb_settings_write(id, text, strlen(text));
	if (RVTLB_BUILT_IN)
		kernel_param_lock(THIS_MODULE);
	return err;
}

static int knob_set(const char *text, const struct kernel_param *param)
{
	enum rvtlb_knob_id id = (long)param->arg;

	if (phase == LIVE)
		return write_knob(id, text);
	if (phase == GONE)
		return -ENODEV;

	/* At boot, the kernel would go on without a knob that is refused here. */
	at_load[id].too_long |= strscpy(at_load[id].text, text, sizeof(at_load[id].text)) < 0;
	at_load[id].given = true;
	return 0;
}

static int knob_get(char *page, const struct kernel_param *param)
{
	struct rvtlb_settings settings;
	char buf[RVTLB_VALUE_LEN];

	if (phase != LIVE)
		return -ENODEV;

	rvtlb_settings_read(&settings);
	return sysfs_emit(page, "%s\n", rvtlb_knob_format((long)param->arg, &settings, buf));
}

static const struct kernel_param_ops knob_ops = {
	.set = knob_set,
	.get = knob_get,
};

#define KNOB_PARAM(name, help, ...)						\
	module_param_cb(name, &knob_ops, (void *)RVTLB_KNOB_##name, 0644);	\
	MODULE_PARM_DESC(name, help);
RVTLB_KNOBS(KNOB_PARAM)

module_param_string(hooks, hooks, sizeof(hooks), 0444);
MODULE_PARM_DESC(hooks, "How to hook the kernel: auto, direct, patch, callback or kprobes");

module_param_named(observe_only, rvtlb_observe_only, bool, 0444);
MODULE_PARM_DESC(observe_only, "Allow no policy but observe and stock, and time no fence");

const char *rvtlb_params_hooks(void)
{
	return strim(hooks);
}

/* Whoever gives a knob that does something only once rvtlb flushes wants it to flush. */
static void imply_policy(struct rvtlb_settings *settings)
{
	struct rvtlb_settings flushing = *settings;
	int id;

	if (!rvtlb_observe_only)
		flushing.policy = rvtlb_implied_policy(&rvtlb_machine);
	for (id = 0; id < RVTLB_NR_KNOBS; id++)
		if (at_load[id].given && !rvtlb_knob_matters(id, settings) &&
		    rvtlb_knob_matters(id, &flushing))
			*settings = flushing;

	for (id = 0; id < RVTLB_NR_KNOBS; id++)
		if (at_load[id].given && !rvtlb_knob_matters(id, settings))
			pr_notice("%s does nothing under policy=%s with these settings\n",
				  rvtlb_knobs[id].name, rvtlb_policies[settings->policy].name);
}

static int start_locked(struct rvtlb_error *why)
{
	struct rvtlb_settings settings = rvtlb_default_settings(&rvtlb_machine);
	int id, err;

	for (id = 0; id < RVTLB_NR_KNOBS; id++) {
		if (!at_load[id].given)
			continue;
		if (at_load[id].too_long)
			return rvtlb_refuse(why, -E2BIG, "the value of %s must be under %zu bytes",
					    rvtlb_knobs[id].name, sizeof(at_load[id].text));
		err = rvtlb_knob_parse(id, at_load[id].text, &settings, why);
		if (err)
			return err;
	}
	if (!at_load[RVTLB_KNOB_policy].given)
		imply_policy(&settings);
	return rvtlb_settings_start(&settings, why);
}

/* What is built in cannot be loaded again, so it stays, and its user can choose anew. */
static int start_under_stock(int err, struct rvtlb_error *why)
{
	struct rvtlb_settings settings = rvtlb_default_settings(&rvtlb_machine);

	pr_err("starting under policy=stock: %s\n", why->text);
	rvtlb_settings_refuse(err, why->text);
	settings.policy = RVTLB_STOCK;
	return rvtlb_settings_start(&settings, why);
}

int rvtlb_params_start(struct rvtlb_error *why)
{
	int err;

	kernel_param_lock(THIS_MODULE);
	err = start_locked(why);
	if (err && RVTLB_BUILT_IN)
		err = start_under_stock(err, why);
	phase = err ? GONE : LIVE;
	kernel_param_unlock(THIS_MODULE);
	return err;
}

void rvtlb_params_stop(void)
{
	kernel_param_lock(THIS_MODULE);
	phase = GONE;
	kernel_param_unlock(THIS_MODULE);

	rvtlb_settings_stop();
}

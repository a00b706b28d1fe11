// SPDX-License-Identifier: GPL-2.0-only
/*
 * Failures of the kernel functions that rvtlb calls. Each has a kprobe on its
 * first instruction, which can return an error in its place.
 */

#include <linux/kprobes.h>
#include <linux/module.h>

#include "base/symbols.h"
#include "inject.h"

/* A kernel need not have them all. */
static struct step {
	const char *name;
	long failure;
	bool indirect;	/* rvtlb calls it through another */
	bool by_name;	/* others call it too, so it fails only when it is asked for */
	bool once;	/* rvtlb may have to try again until it works */
	struct kprobe probe;
} steps[] = {
	{ "kallsyms_lookup_name", 0 },
	{ "sbi_probe_extension", 0 },
	{ "__kmalloc", 0 },
	{ "__kmalloc_noprof", 0 },
	{ "kmalloc_trace", 0 },
	{ "__kmalloc_cache_noprof", 0 },
	{ "kmemdup_nul", 0 },
	{ "ftrace_set_filter_ip", -ENOMEM },
	{ "register_ftrace_function", -ENOMEM },
	{ "register_ftrace_direct", -ENOMEM },
	{ "register_kprobe", -ENOMEM, true },
	{ "enable_kprobe", -ENOMEM },
	{ "vmap", 0, .once = true },
	{ "__cpuhp_setup_state_cpuslocked", -ENOMEM },
	{ "debugfs_create_dir", -ENOMEM },
	{ "stop_machine_cpuslocked", -ENOMEM, true, true },
};

static typeof(__module_address) *module_at;
static char only[40];
static unsigned int period, calls;
static const char *victim;

static bool is_in_rvtlb(unsigned long address)
{
	struct module *module;
	bool found;

	rcu_read_lock();
	module = module_at(address);
	found = module && !strcmp(module->name, "rvtlb");
	rcu_read_unlock();
	return found;
}

/* It counts afresh after each failure, since busybox's insmod tries twice. */
static int on_call(struct kprobe *probe, struct pt_regs *regs)
{
	struct step *step = container_of(probe, struct step, probe);

	if (!period || ((*only || step->by_name) && strcmp(only, step->name)))
		return 0;
	if (!(step->indirect || is_in_rvtlb(regs->ra)) || ++calls % period)
		return 0;

	if (victim && step->once)
		return 0;

	victim = victim ?: step->name;
	regs->a0 = step->failure;
	regs->epc = regs->ra;
	return 1;
}

int inject_start(void)
{
	struct step *step;
	int err = 0;

	module_at = (void *)rvtlb_symbol("__module_address");
	for (step = steps; !err && step < steps + ARRAY_SIZE(steps); step++) {
		struct rvtlb_extent function = rvtlb_function(step->name);

		step->probe = (struct kprobe) { .pre_handler = on_call };
		if (!function.size)
			continue;
		step->probe.addr = (void *)rvtlb_function_body(function).start;
		err = register_kprobe(&step->probe);
	}
	return err;
}

void inject_stop(void)
{
	struct kprobe *probes[ARRAY_SIZE(steps)];
	int i, count = 0;

	period = 0;
	for (i = 0; i < ARRAY_SIZE(steps); i++)
		if (steps[i].probe.addr)
			probes[count++] = &steps[i].probe;
	unregister_kprobes(probes, count);
}

/* "N [FUNCTION]": every Nth call fails, of any function or of that one. With 0, none does. */
int inject_aim(const char *text)
{
	*only = '\0';
	calls = 0;
	victim = NULL;
	return sscanf(text, "%u %39s", &period, only) < 1 ? -EINVAL : 0;
}

const char *inject_victim(void)
{
	return victim ?: "none";
}

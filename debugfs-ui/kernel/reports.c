// SPDX-License-Identifier: GPL-2.0-only

#include <linux/debugfs.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>
#include <rvtlb/interface.h>

#include "base/compat.h"
#include "base/machine.h"
#include "base/waiting.h"
#include "config/change.h"
#include "config/policies.h"
#include "fault/patch.h"
#include "fence/stats.h"
#include "flush/icache.h"
#include "flush/original.h"
#include "flush/reclaim.h"
#include "hook/hooks.h"
#include "lazy/eqs.h"
#include "lazy/track.h"
#include "lazy/uaccess.h"
#include "reports.h"
#include "timing.h"
#include "ui.h"
#include "watch/notes.h"
#include "watches.h"

/* The histogram always reaches 1 GiB, and further if a request did. */
#define USUAL_BUCKETS	(30 - PAGE_SHIFT + 1)

#define STAT_NAME(name)	#name,
static const char * const stat_names[] = { RVTLB_STATS(STAT_NAME) };

void rvtlb_show_config(struct seq_file *out, const struct rvtlb_settings *settings)
{
	char buf[RVTLB_VALUE_LEN];
	int id;

	for (id = 0; id < RVTLB_NR_KNOBS; id++)
		seq_printf(out, "%s%s=%s", id ? " " : "", rvtlb_knobs[id].name,
			   rvtlb_knob_format(id, settings, buf));
}

void rvtlb_show_choices(struct seq_file *out, enum rvtlb_knob_id id, unsigned int chosen)
{
	const struct rvtlb_knob *knob = &rvtlb_knobs[id];
	struct rvtlb_settings settings = { };
	const char *space = "";
	struct rvtlb_error why;
	unsigned int value;

	for (value = 0; rvtlb_knob_word(knob, value); value++) {
		settings.values[id] = value;
		if (rvtlb_knob_check(id, &settings, &why))
			continue;
		seq_printf(out, value == chosen ? "%s[%s]" : "%s%s", space,
			   rvtlb_knob_word(knob, value));
		space = " ";
	}
}

static int column_width(int stat)
{
	return max_t(int, strlen(stat_names[stat]), 9);
}

static void show_row(struct seq_file *out, const u64 *stats)
{
	int i;

	for (i = 0; i < RVTLB_NR_STATS; i++)
		seq_printf(out, " %*llu", column_width(i), stats[i]);
	seq_putc(out, '\n');
}

static int stats_show(struct seq_file *out, void *unused)
{
	u64 total[RVTLB_NR_STATS] = { };
	struct rvtlb_counts counts;
	int cpu, i;

	seq_puts(out, "cpu  ");
	for (i = 0; i < RVTLB_NR_STATS; i++)
		seq_printf(out, " %*s", column_width(i), stat_names[i]);
	seq_putc(out, '\n');

	for_each_possible_cpu(cpu) {
		rvtlb_stats_read(cpu, &counts);
		seq_printf(out, "%-5d", cpu);
		show_row(out, counts.stats);
		for (i = 0; i < RVTLB_NR_STATS; i++)
			total[i] += counts.stats[i];
	}

	seq_puts(out, "total");
	show_row(out, total);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(stats);

static int histogram_show(struct seq_file *out, void *unused)
{
	u64 total[RVTLB_NR_BUCKETS] = { };
	int cpu, i, rows = RVTLB_BUCKET_ALL;
	struct rvtlb_counts counts;

	for_each_possible_cpu(cpu) {
		rvtlb_stats_read(cpu, &counts);
		for (i = 0; i < RVTLB_NR_BUCKETS; i++)
			total[i] += counts.sizes[i];
	}
	while (rows > USUAL_BUCKETS && !total[rows - 1])
		rows--;

	seq_puts(out, "pages requests\n");
	for (i = 0; i < rows; i++)
		seq_printf(out, "%lu %llu\n", BIT(i), total[i]);
	seq_printf(out, "all %llu\n", total[RVTLB_BUCKET_ALL]);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(histogram);

static const char *preemption(void)
{
	if (preempt_model_rt())
		return "rt";
	if (preempt_model_full())
		return "full";
	if (preempt_model_voluntary())
		return "voluntary";
	return preempt_model_none() ? "none" : "lazy";
}

static void show_machine(struct seq_file *out, const struct rvtlb_machine *machine)
{
	bool svnapot = riscv_isa_extension_available(NULL, SVNAPOT);
	bool svvptc = machine->svvptc;
	bool by_address = rvtlb_flushes_by_address(machine);

	seq_printf(out, "asid_bits %u\n", machine->asid_bits);
	seq_printf(out, "preemption %s\n", preemption());
	seq_printf(out, "extensions%s%s%s%s\n", machine->svinval ? " svinval" : "",
		   svnapot ? " svnapot" : "", svvptc ? " svvptc" : "",
		   machine->svinval || svnapot || svvptc ? "" : " none");
	seq_printf(out, "errata%s%s%s\n", machine->cip_1200 ? " cip-1200" : "",
		   machine->sg2044 ? " sg2044" : "", by_address ? " none" : "");
	seq_printf(out, "sbi_version %lu.%lu\n", sbi_major_version(), sbi_minor_version());
	seq_printf(out, "sbi_implementation %#lx %#lx\n", machine->firmware_id,
		   machine->firmware_version);
	seq_printf(out, "default_threshold %u\n", machine->kernel_threshold);
	seq_printf(out, "auto_fence %s\n", machine->svinval && by_address ? "sinval" : "sfence");
	seq_printf(out, "auto_transport %s\n", machine->kernel_uses_ipi ? "ipi" : "sbi");
	seq_printf(out, "kernel_ranges %s\n",
		   by_address && !machine->vmap_flushes ? "by_address" : "whole");
	seq_printf(out, "batching %s\n", !machine->sees_refaults ? "none" :
		   machine->kernel_batches ? "kernel" : "module");
	/* The firmware gets a full flush or the range, and applies its own limit to a range. */
	seq_puts(out, "threshold_reach ipi=all-harts sbi=sender-only\n");
}

static void show_fault_paths(struct seq_file *out)
{
	static const char * const names[RVTLB_NR_FAULT_PATHS] = { "anon", "swap", "file" };
	const char *covered = rvtlb_fault_patch_is_armed() ? "patched" : "covered";
	int path;

	for (path = 0; path < RVTLB_NR_FAULT_PATHS; path++)
		seq_printf(out, "fault_%s %s\n", names[path],
			   rvtlb_fault_patch_covers(path) ? covered : "uncovered");
	seq_printf(out, "fault_obstacle %s\n", rvtlb_fault_unsupported(&rvtlb_machine) ?: "none");
}

#define SHOW_TRAIT(field, name)	seq_puts(out, policy->field ? " " name : "");

/* From this, rvtlbctl knows which counters a policy moves, whoever wrote it. */
static void show_traits(struct seq_file *out, const struct rvtlb_policy *policy)
{
	seq_puts(out, policy->hooks ? "policy_traits" : "policy_traits none");
	RVTLB_POLICY_TRAITS(SHOW_TRAIT)
}

/* Under lockdown the knobs' own files cannot even be read. */
static void show_settings(struct seq_file *out)
{
	struct rvtlb_settings settings = rvtlb_default_settings(&rvtlb_machine);
	bool any = false;
	int id;

	seq_puts(out, "defaults ");
	rvtlb_show_config(out, &settings);

	rvtlb_settings_read(&settings);
	seq_puts(out, "\nconfig ");
	rvtlb_show_config(out, &settings);
	seq_puts(out, "\npolicies ");
	rvtlb_show_choices(out, RVTLB_KNOB_policy, UINT_MAX);
	seq_putc(out, '\n');
	show_traits(out, &rvtlb_policies[settings.policy]);

	seq_puts(out, "\nidle_knobs");
	for (id = 0; id < RVTLB_NR_KNOBS; id++) {
		if (rvtlb_knob_matters(id, &settings))
			continue;
		seq_printf(out, " %s", rvtlb_knobs[id].name);
		any = true;
	}
	seq_puts(out, any ? "\n" : " none\n");
}

static void show_hooks(struct seq_file *out, const struct rvtlb_hook_set *set)
{
	const struct rvtlb_hook *hook;

	for (hook = set->hooks; hook < set->hooks + set->count; hook++)
		seq_printf(out, "%s %s\n", hook->name, rvtlb_hook_state(set, hook));
}

static int info_show(struct seq_file *out, void *unused)
{
	struct rvtlb_error why;

	seq_puts(out, "version " RVTLB_VERSION "\n");
	seq_printf(out, "hooks %s\n", rvtlb_hooks_back_end(&rvtlb_flush_hooks));
	seq_printf(out, "switch_hooks %s\n", rvtlb_hooks_back_end(&rvtlb_switch_hooks));
	seq_printf(out, "icache_hooks %s\n", rvtlb_hooks_back_end(&rvtlb_icache_hooks));
	seq_printf(out, "observe_only %d\n", rvtlb_observe_only);
	show_settings(out);
	seq_printf(out, "changed_ns %llu\n", rvtlb_settings_changed_ns());
	show_hooks(out, &rvtlb_flush_hooks);
	show_hooks(out, &rvtlb_switch_hooks);
	show_hooks(out, &rvtlb_icache_hooks);
	show_hooks(out, &rvtlb_reclaim_hooks);
	show_hooks(out, &rvtlb_uaccess_hooks);
	show_hooks(out, &rvtlb_eqs_hooks);
	show_hooks(out, &rvtlb_note_hooks);
	show_machine(out, &rvtlb_machine);
	show_fault_paths(out);

	rvtlb_wait_read(&why);
	seq_printf(out, "waiting_for %s\n", why.text);
	rvtlb_settings_last_error(&why);
	seq_printf(out, "last_error %s\n", why.text);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(info);

static struct proc_dir_entry *proc_dir;

/* With no write bit, they can be read under lockdown too. Without debugfs, procfs has them. */
void rvtlb_reports_create(struct dentry *dir)
{
	debugfs_create_file("stats", 0444, dir, NULL, &stats_fops);
	debugfs_create_file("histogram", 0444, dir, NULL, &histogram_fops);
	debugfs_create_file("info", 0444, dir, NULL, &info_fops);

	proc_dir = proc_mkdir("driver/" RVTLB_NAME, NULL);
	if (!proc_dir)
		return;
	proc_create_single("stats", 0400, proc_dir, stats_show);
	proc_create_single("histogram", 0400, proc_dir, histogram_show);
	proc_create_single("info", 0400, proc_dir, info_show);
	rvtlb_watches_create(proc_dir);
	rvtlb_timing_create(proc_dir);
}

void rvtlb_reports_remove(void)
{
	proc_remove(proc_dir);
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each open file takes one write, "PRIMITIVE [CPU-LIST]", which does the timing. It then
 * reads as the picoseconds, or as "unsupported" and the reason.
 */

#include <linux/fs.h>
#include <linux/string.h>
#include <rvtlb/unsupported.h>

#include "config/knobs.h"
#include "fence/costs.h"
#include "timing.h"

/* A vendor's kernel may wrap its fences in a workaround, which a timed fence would lack. */
static int check_allowed(struct rvtlb_error *why)
{
	return rvtlb_observe_only ? rvtlb_refuse(why, -EOPNOTSUPP, RVTLB_ONLY_OBSERVES) : 0;
}

static ssize_t costs_write(struct file *file, const char __user *from, size_t len, loff_t *pos)
{
	char *text = simple_transaction_get(file, from, len), *cpus;
	struct cpumask harts = { };
	struct rvtlb_error why;
	const char *name;
	s64 picoseconds;
	int err;

	if (IS_ERR(text))
		return PTR_ERR(text);
	cpus = strim(text);
	name = strsep(&cpus, " ");
	err = (cpus ? cpulist_parse(cpus, &harts) : 0) ?: check_allowed(&why) ?:
	      rvtlb_cost(name, &harts, &picoseconds, &why);
	if (err && err != -EOPNOTSUPP)
		return err;

	simple_transaction_set(file, err ? sprintf(text, "unsupported %s\n", why.text) :
					   sprintf(text, "%lld\n", picoseconds));
	return len;
}

static const struct proc_ops costs_ops = {
	.proc_read = simple_transaction_read,
	.proc_write = costs_write,
	.proc_lseek = default_llseek,
	.proc_release = simple_transaction_release,
};

void rvtlb_timing_create(struct proc_dir_entry *dir)
{
	proc_create("costs", 0600, dir, &costs_ops);
}

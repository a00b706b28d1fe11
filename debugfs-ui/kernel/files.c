// SPDX-License-Identifier: GPL-2.0-only
/* The debugfs directory, and the files in it that change something. */

#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <rvtlb/interface.h>

#include "config/change.h"
#include "fence/stats.h"
#include "reports.h"
#include "ui.h"

static struct dentry *dir;

/* A file's private data is its knob, or RVTLB_ANY_KNOBS for "config". */
static int knob_show(struct seq_file *out, void *unused)
{
	enum rvtlb_knob_id id = (long)out->private;
	struct rvtlb_settings settings;
	char buf[RVTLB_VALUE_LEN];

	rvtlb_settings_read(&settings);
	if (id == RVTLB_ANY_KNOBS)
		rvtlb_show_config(out, &settings);
	else if (!rvtlb_knobs[id].max)
		rvtlb_show_choices(out, id, settings.values[id]);
	else
		seq_puts(out, rvtlb_knob_format(id, &settings, buf));
	seq_putc(out, '\n');
	return 0;
}

static int knob_open(struct inode *inode, struct file *file)
{
	return single_open(file, knob_show, inode->i_private);
}

static ssize_t knob_write(struct file *file, const char __user *from, size_t len, loff_t *pos)
{
	char *text = memdup_user_nul(from, min_t(size_t, len, PAGE_SIZE));
	int err;

	if (IS_ERR(text))
		return PTR_ERR(text);

	err = rvtlb_settings_write((long)file_inode(file)->i_private, text, len);
	kfree(text);
	return err ?: len;
}

static const struct file_operations knob_fops = {
	.owner = THIS_MODULE,
	.open = knob_open,
	.read = seq_read,
	.write = knob_write,
	.llseek = seq_lseek,
	.release = single_release,
};

static ssize_t reset_write(struct file *file, const char __user *from, size_t len, loff_t *pos)
{
	char *text;
	bool valid;

	if (len >= PAGE_SIZE)
		return rvtlb_settings_refuse(-E2BIG, "reset takes only 1");

	text = memdup_user_nul(from, len);
	if (IS_ERR(text))
		return PTR_ERR(text);
	valid = !strcmp(strim(text), "1");
	kfree(text);
	if (!valid)
		return rvtlb_settings_refuse(-EINVAL, "reset takes only 1");

	rvtlb_stats_reset();
	return len;
}

static const struct file_operations reset_fops = {
	.owner = THIS_MODULE,
	.write = reset_write,
};

/* Without debugfs the module parameters still work, so a failure here is not one. */
void rvtlb_files_create(void)
{
	long id;

	dir = debugfs_create_dir(RVTLB_NAME, NULL);
	for (id = 0; id < RVTLB_NR_KNOBS; id++)
		debugfs_create_file(rvtlb_knobs[id].name, 0644, dir, (void *)id, &knob_fops);
	debugfs_create_file("config", 0644, dir, (void *)RVTLB_ANY_KNOBS, &knob_fops);
	debugfs_create_file("reset", 0200, dir, NULL, &reset_fops);
	rvtlb_reports_create(dir);
}

void rvtlb_files_remove(void)
{
	debugfs_remove_recursive(dir);
}

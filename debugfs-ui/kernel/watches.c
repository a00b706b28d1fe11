// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each open file is a watch of its own, from its one write until it is closed. They
 * are in procfs alone, since lockdown lets nobody write to a file in debugfs.
 */

#include <linux/seq_file.h>

#include "flush/causes.h"
#include "watches.h"

#define CAUSE_STAT(name)	{ #name, RVTLB_STAT_##name },
static const struct {
	const char *name;
	enum rvtlb_stat stat;
} columns[] = { RVTLB_CAUSE_STATS(CAUSE_STAT) };

static void *rows_start(struct seq_file *out, loff_t *pos)
{
	if (!out->private)
		return NULL;
	return *pos ? (void *)rvtlb_watch_row(out->private, *pos - 1) : SEQ_START_TOKEN;
}

static void *rows_next(struct seq_file *out, void *row, loff_t *pos)
{
	++*pos;
	return rows_start(out, pos);
}

static void rows_stop(struct seq_file *out, void *row)
{
}

static void show_sizes(struct seq_file *out, const u64 *sizes)
{
	int i;

	seq_putc(out, ' ');
	for (i = 0; i < RVTLB_BUCKET_ALL; i++)
		if (READ_ONCE(sizes[i]))
			seq_printf(out, "%lu=%llu,", BIT(i), READ_ONCE(sizes[i]));
	seq_printf(out, "all=%llu", READ_ONCE(sizes[RVTLB_BUCKET_ALL]));
}

static bool has_counts(const struct rvtlb_cause_row *row)
{
	/* Pairs with the release by which a CPU takes the row. */
	return smp_load_acquire(&row->used) &&
	       memchr_inv(row->counts.stats, 0, sizeof(row->counts.stats));
}

static int rows_show(struct seq_file *out, void *at)
{
	const struct rvtlb_cause_row *row = at;
	int i;

	if (at == SEQ_START_TOKEN) {
		seq_puts(out, "pid syscall");
		for (i = 0; i < ARRAY_SIZE(columns); i++)
			seq_printf(out, " %s", columns[i].name);
		seq_puts(out, " sizes remote_sizes name\n");
	} else if (has_counts(row)) {
		seq_printf(out, "%d %d", row->cause.pid, row->cause.syscall);
		for (i = 0; i < ARRAY_SIZE(columns); i++)
			seq_printf(out, " %llu", READ_ONCE(row->counts.stats[columns[i].stat]));
		show_sizes(out, row->counts.sizes);
		show_sizes(out, row->remote_sizes);
		seq_putc(out, ' ');
		seq_escape(out, row->cause.name, "\n\\");
		seq_putc(out, '\n');
	}
	return 0;
}

static const struct seq_operations rows_ops = {
	.start = rows_start,
	.next = rows_next,
	.stop = rows_stop,
	.show = rows_show,
};

static int watch_open(struct inode *inode, struct file *file)
{
	return seq_open(file, &rows_ops);
}

/* An entry's data is whether its rows are processes. */
static ssize_t watch_write(struct file *file, const char __user *from, size_t len, loff_t *pos)
{
	struct seq_file *out = file->private_data;
	struct rvtlb_watch *watch;
	int pid, err;

	err = kstrtoint_from_user(from, len, 10, &pid);
	if (err)
		return err;

	mutex_lock(&out->lock);
	watch = out->private ? ERR_PTR(-EBUSY) : rvtlb_watch_start(pid, pde_data(file_inode(file)));
	if (!IS_ERR(watch))
		out->private = watch;
	mutex_unlock(&out->lock);
	return IS_ERR(watch) ? PTR_ERR(watch) : len;
}

static int watch_release(struct inode *inode, struct file *file)
{
	struct seq_file *out = file->private_data;

	if (out->private)
		rvtlb_watch_stop(out->private);
	return seq_release(inode, file);
}

static const struct proc_ops watch_ops = {
	.proc_open = watch_open,
	.proc_read = seq_read,
	.proc_write = watch_write,
	.proc_lseek = seq_lseek,
	.proc_release = watch_release,
};

void rvtlb_watches_create(struct proc_dir_entry *dir)
{
	proc_create_data("causes", 0600, dir, &watch_ops, (void *)false);
	proc_create_data("processes", 0600, dir, &watch_ops, (void *)true);
}

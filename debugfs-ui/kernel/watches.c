// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each open file is a watch of its own, from its one write until it is closed. They
 * are in procfs alone, since lockdown lets nobody write to a file in debugfs.
 */

#include <linux/seq_file.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "watch/watch.h"
#include "watches.h"

#define STAT_NAME(name)		" " #name
#define WORD(id, word)		word,

static const char * const origins[] = { RVTLB_ORIGINS(WORD) };
static const char * const mappings[] = { RVTLB_MAPPINGS(WORD) };

/* The private data of an open file. @row is the one that is being shown. */
struct reader {
	struct rvtlb_watch *watch;
	enum rvtlb_watch_kind kind;
	struct rvtlb_row row;
};

/* Position 0 is the header. */
static void *rows_start(struct seq_file *out, loff_t *pos)
{
	struct reader *reader = out->private;

	if (!reader->watch)
		return NULL;
	if (!*pos)
		return SEQ_START_TOKEN;
	for (; *pos <= rvtlb_watch_nr_rows(); ++*pos)
		if (rvtlb_watch_read(reader->watch, *pos - 1, &reader->row))
			return &reader->row;
	return NULL;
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
		if (sizes[i])
			seq_printf(out, "%lu=%llu,", BIT(i), sizes[i]);
	seq_printf(out, "all=%llu", sizes[RVTLB_BUCKET_ALL]);
}

static int rows_show(struct seq_file *out, void *at)
{
	const struct reader *reader = out->private;
	const struct rvtlb_row *row = &reader->row;
	bool by_origin = reader->kind == RVTLB_BY_ORIGIN;
	int i;

	if (at == SEQ_START_TOKEN) {
		seq_puts(out, by_origin ? "origin mapping start size" : "pid syscall");
		seq_puts(out, RVTLB_CAUSE_STATS(STAT_NAME) " sizes remote_sizes name\n");
		return 0;
	}

	if (by_origin)
		seq_printf(out, "%s %s %#lx %lu", origins[row->key.origin],
			   mappings[row->key.mapping], row->key.start, row->mapping_size);
	else
		seq_printf(out, "%d %d", row->key.pid, row->key.syscall);
	for (i = 0; i < RVTLB_NR_WATCH_STATS; i++)
		seq_printf(out, " %llu", row->counts.stats[i]);
	show_sizes(out, row->sizes);
	show_sizes(out, row->remote_sizes);
	seq_putc(out, ' ');
	seq_escape(out, row->key.name, "\n\\");
	seq_putc(out, '\n');
	return 0;
}

static const struct seq_operations rows_ops = {
	.start = rows_start,
	.next = rows_next,
	.stop = rows_stop,
	.show = rows_show,
};

/* An entry's data is the kind of its watches. */
static int watch_open(struct inode *inode, struct file *file)
{
	struct reader *reader = __seq_open_private(file, &rows_ops, sizeof(*reader));

	if (!reader)
		return -ENOMEM;
	reader->kind = (long)pde_data(inode);
	return 0;
}

/* "PID", "cpu CPU" or "victim PID". */
static int parse_scope(const char *text, enum rvtlb_watch_scope *scope, int *id)
{
	static const char * const words[] = {
		[RVTLB_SENT_BY] = "",
		[RVTLB_SENT_TO_CPU] = "cpu",
		[RVTLB_SENT_TO_PROCESS] = "victim",
	};

	for (*scope = RVTLB_SENT_TO_PROCESS; *scope != RVTLB_SENT_BY; --*scope)
		if (!strncasecmp(text, words[*scope], strlen(words[*scope])))
			break;
	return kstrtoint(skip_spaces(text + strlen(words[*scope])), 10, id);
}

static ssize_t watch_write(struct file *file, const char __user *from, size_t len, loff_t *pos)
{
	struct seq_file *out = file->private_data;
	struct reader *reader = out->private;
	enum rvtlb_watch_scope scope;
	struct rvtlb_watch *watch;
	char text[32] = "";
	int id, err;

	if (len >= sizeof(text))
		return -E2BIG;
	if (copy_from_user(text, from, len))
		return -EFAULT;
	err = parse_scope(strim(text), &scope, &id);
	if (err)
		return err;

	mutex_lock(&out->lock);
	watch = reader->watch ? ERR_PTR(-EBUSY) : rvtlb_watch_start(scope, id, reader->kind);
	if (!IS_ERR(watch))
		reader->watch = watch;
	mutex_unlock(&out->lock);
	return IS_ERR(watch) ? PTR_ERR(watch) : len;
}

static int watch_release(struct inode *inode, struct file *file)
{
	struct seq_file *out = file->private_data;
	struct reader *reader = out->private;

	if (reader->watch)
		rvtlb_watch_stop(reader->watch);
	return seq_release_private(inode, file);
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
	proc_create_data("causes", 0600, dir, &watch_ops, (void *)RVTLB_BY_CAUSE);
	proc_create_data("processes", 0600, dir, &watch_ops, (void *)RVTLB_BY_PROCESS);
	proc_create_data("origins", 0600, dir, &watch_ops, (void *)RVTLB_BY_ORIGIN);
}

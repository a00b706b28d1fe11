// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each open file is a watch of its own, from its one write until it is closed. They
 * are in procfs alone, since lockdown lets nobody write to a file in debugfs.
 */

#include <linux/poll.h>
#include <linux/seq_file.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "watch/watch.h"
#include "watches.h"

#define STAT_NAME(name)		" " #name
#define WORD(id, word)		word,

static const char * const origins[] = { RVTLB_ORIGINS(WORD) };
static const char * const details[] = { RVTLB_DETAILS(WORD) };
static const char * const mappings[] = { RVTLB_MAPPINGS(WORD) };

static const char * const headings[] = {
	[RVTLB_BY_CAUSE] = "pid syscall",
	[RVTLB_BY_PROCESS] = "pid syscall",
	[RVTLB_BY_ORIGIN] = "origin mapping start size",
	[RVTLB_BY_CALLER] = "origin mapping offset inode",
};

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
	unsigned long nth = *pos - 1;
	bool found;

	if (!reader->watch)
		return NULL;
	if (!*pos)
		return SEQ_START_TOKEN;
	found = rvtlb_watch_read(reader->watch, &nth, &reader->row);
	*pos = nth + 1;
	return found ? &reader->row : NULL;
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
	const struct rvtlb_key *key = &row->key;
	int i;

	if (at == SEQ_START_TOKEN) {
		seq_puts(out, headings[reader->kind]);
		seq_puts(out, RVTLB_CAUSE_STATS(STAT_NAME) " sizes remote_sizes evicted");
		seq_puts(out, reader->kind >= RVTLB_BY_ORIGIN ? " detail name\n" : " name\n");
		return 0;
	}

	if (reader->kind >= RVTLB_BY_ORIGIN)
		seq_printf(out, "%s %s %#lx %lu", origins[key->origin], mappings[key->mapping],
			   key->start,
			   reader->kind == RVTLB_BY_CALLER ? key->inode : row->mapping_size);
	else
		seq_printf(out, "%d %d", key->pid, key->syscall);
	for (i = 0; i < RVTLB_NR_WATCH_STATS; i++)
		seq_printf(out, " %llu", row->counts.stats[i]);
	show_sizes(out, row->sizes);
	show_sizes(out, row->remote_sizes);
	seq_printf(out, " %lu ", row->evicted);
	if (reader->kind >= RVTLB_BY_ORIGIN)
		seq_printf(out, "%s ", details[key->detail]);
	seq_escape(out, key->name, "\n\\");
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

/* Nothing wakes a caller that waits for this. */
static __poll_t watch_poll(struct file *file, struct poll_table_struct *wait)
{
	struct seq_file *out = file->private_data;
	struct reader *reader = out->private;
	bool is_over;

	mutex_lock(&out->lock);
	is_over = reader->watch && rvtlb_watch_is_over(reader->watch);
	mutex_unlock(&out->lock);
	return DEFAULT_POLLMASK | (is_over ? EPOLLHUP : 0);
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
	.proc_poll = watch_poll,
	.proc_lseek = seq_lseek,
	.proc_release = watch_release,
};

void rvtlb_watches_create(struct proc_dir_entry *dir)
{
	proc_create_data("causes", 0600, dir, &watch_ops, (void *)RVTLB_BY_CAUSE);
	proc_create_data("processes", 0600, dir, &watch_ops, (void *)RVTLB_BY_PROCESS);
	proc_create_data("origins", 0600, dir, &watch_ops, (void *)RVTLB_BY_ORIGIN);
	proc_create_data("callers", 0600, dir, &watch_ops, (void *)RVTLB_BY_CALLER);
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * A kprobe remembers the instruction under it, even while it is disabled, and
 * puts that back when it goes. So a kprobe and a jump keep each other out of a
 * function, and a jump goes in and comes out under the kprobes' own lock.
 */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/delay.h>
#include <linux/mutex.h>
#include <linux/rculist.h>
#include <linux/seq_file.h>
#include <linux/string.h>
#include <rvtlb/obstacles.h>

#include "text/decode.h"
#include "text/jump.h"
#include "text/write.h"

/*
 * The lock and the blacklist are variables. Where kallsyms has only functions,
 * we go as debugfs does to list the blacklist: its start() takes the lock and
 * gives the first entry, and its stop() lets go.
 */
static struct {
	typeof(get_kprobe) *get;
	struct mutex *mutex;		/* over the probes and the blacklist */
	struct list_head *blacklist;
	void *(*start)(struct seq_file *out, loff_t *position);
	void (*stop)(struct seq_file *out, void *entry);
} kprobes;

static void lock_kprobes(void)
{
	loff_t first = 0;

	if (kprobes.mutex)
		mutex_lock(kprobes.mutex);
	else if (IS_ENABLED(CONFIG_KPROBES))
		kprobes.blacklist = ((struct list_head *)kprobes.start(NULL, &first))->prev;
}

static void unlock_kprobes(void)
{
	if (kprobes.mutex)
		mutex_unlock(kprobes.mutex);
	else if (IS_ENABLED(CONFIG_KPROBES))
		kprobes.stop(NULL, NULL);
}

void __init rvtlb_jumps_init(void)
{
	kprobes.get = (void *)rvtlb_symbol("get_kprobe");
	kprobes.blacklist = (void *)rvtlb_symbol("kprobe_blacklist");
	kprobes.mutex = kprobes.blacklist ? (void *)rvtlb_symbol("kprobe_mutex") : NULL;
	kprobes.start = (void *)rvtlb_symbol("kprobe_blacklist_seq_start");
	kprobes.stop = (void *)rvtlb_symbol("kprobe_blacklist_seq_stop");
}

/**
 * rvtlb_jumps_obstacle() - why no jump can be written in this kernel
 *
 * Return: The reason, or NULL if one can.
 */
const char *rvtlb_jumps_obstacle(void)
{
	bool can_lock = kprobes.mutex || (kprobes.start && kprobes.stop);

	if (IS_ENABLED(CONFIG_KPROBES) && !(kprobes.get && can_lock))
		return RVTLB_NO_KPROBES_LOCK;
	return NULL;
}

static const struct rvtlb_jump *find_probed(const struct rvtlb_jump *jumps, unsigned int count)
{
	const struct rvtlb_jump *jump;
	unsigned long offset;

	for (jump = jumps; IS_ENABLED(CONFIG_KPROBES) && jump < jumps + count; jump++)
		for (offset = 0; offset < jump->code.size; offset += 2)
			if (kprobes.get((void *)jump->code.start + offset))
				return jump;
	return NULL;
}

static void ban_kprobes(struct rvtlb_jump *jump)
{
	jump->no_kprobes.start_addr = jump->code.start;
	jump->no_kprobes.end_addr = jump->code.start + jump->code.size;
	list_add_tail_rcu(&jump->no_kprobes.list, kprobes.blacklist);
}

static int write_jumps(struct rvtlb_jump *jumps, unsigned int count, struct rvtlb_error *why)
{
	struct rvtlb_write writes[RVTLB_MAX_JUMPS];
	u32 insns[RVTLB_MAX_JUMPS][2];
	unsigned int i;
	int err;

	for (i = 0; i < count; i++) {
		unsigned long site = jumps[i].code.start;

		if (!rvtlb_encode_jump(insns[i], site, (unsigned long)jumps[i].target, RVTLB_T1))
			return rvtlb_refuse(why, -EOPNOTSUPP, "%ps is out of the module's reach",
					    (void *)site);
		memcpy(jumps[i].saved, (void *)site, RVTLB_JUMP_SIZE);
		writes[i] = (struct rvtlb_write) { site, insns[i], RVTLB_JUMP_SIZE };
	}

	err = rvtlb_write_live_text(writes, count);
	if (err == -EBUSY)
		return rvtlb_refuse(why, err,
				    "a task was preempted in the code to be patched, and gets no CPU");
	if (err)
		return rvtlb_refuse(why, err, "cannot patch the kernel: %pe", ERR_PTR(err));
	return 0;
}

/**
 * rvtlb_jumps_insert() - write some jumps, all or none
 * @jumps: each with its code set; they have to stay until they are removed
 * @count: of @jumps, at most RVTLB_MAX_JUMPS
 * @prepare: is to see that a jump can stand in its code, and to set its target;
 *	it is called when no kprobe is in that code, or can come
 * @why: the reason for a refusal
 *
 * Context: It sleeps. There is no rvtlb_jumps_obstacle().
 * Return: 0 or an errno.
 */
int rvtlb_jumps_insert(struct rvtlb_jump *jumps, unsigned int count,
		       int (*prepare)(struct rvtlb_jump *jump, struct rvtlb_error *why),
		       struct rvtlb_error *why)
{
	const struct rvtlb_jump *probed;
	unsigned int i;
	int err = 0;

	lock_kprobes();
	probed = find_probed(jumps, count);
	if (probed)
		err = rvtlb_refuse(why, -EBUSY, "a kprobe is in %ps: see debugfs's kprobes/list",
				   (void *)probed->code.start);

	for (i = 0; !err && i < count; i++)
		err = prepare(&jumps[i], why);
	if (!err)
		err = write_jumps(jumps, count, why);

	for (i = 0; IS_ENABLED(CONFIG_KPROBES) && !err && i < count; i++)
		ban_kprobes(&jumps[i]);
	unlock_kprobes();
	return err;
}

/* A kprobe that was on its way in while we wrote the jumps had passed the blacklist already. */
static bool try_to_restore(struct rvtlb_jump *jumps, unsigned int count)
{
	struct rvtlb_write writes[RVTLB_MAX_JUMPS];
	bool restored;
	unsigned int i;

	for (i = 0; i < count; i++)
		writes[i] = (struct rvtlb_write) {
			jumps[i].code.start, jumps[i].saved, RVTLB_JUMP_SIZE
		};

	lock_kprobes();
	restored = !find_probed(jumps, count) && !rvtlb_write_live_text(writes, count);
	for (i = 0; IS_ENABLED(CONFIG_KPROBES) && restored && i < count; i++)
		list_del_rcu(&jumps[i].no_kprobes.list);
	unlock_kprobes();
	return restored;
}

/**
 * rvtlb_jumps_remove() - put the text back as it was
 * @jumps: as they were inserted; they may be used again after an RCU grace period
 * @count: of @jumps
 *
 * Afterwards no hart is at their targets, but a preempted task may be.
 *
 * Context: It sleeps, for as long as it takes.
 */
void rvtlb_jumps_remove(struct rvtlb_jump *jumps, unsigned int count)
{
	while (!try_to_restore(jumps, count)) {
		pr_notice_once("waiting to restore the kernel's text: is a kprobe in a patched function?\n");
		msleep(100);
	}
}

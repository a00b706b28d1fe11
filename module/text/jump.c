// SPDX-License-Identifier: GPL-2.0-only
/*
 * A kprobe remembers the instruction under it, even while it is disabled, and
 * puts that back when it goes. So a kprobe and a jump keep each other out of a
 * function, and a jump goes in and comes out under the kprobes' own lock.
 *
 * Without frame pointers a function can be shorter than a far jump. It gets a
 * short one, to a veneer in the padding between the boot code and _stext. That is
 * mapped as text, and is near, since the architecture's own code is linked first.
 */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/delay.h>
#include <linux/mutex.h>
#include <linux/rculist.h>
#include <linux/seq_file.h>
#include <linux/string.h>

#include "base/waiting.h"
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

/* What a veneer takes of the padding, as that is when nobody has it. */
static const u8 padding[sizeof_field(struct rvtlb_jump, veneer_insns)];
static unsigned long padding_end;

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

bool __init rvtlb_jumps_init(void)
{
	padding_end = rvtlb_symbol("_stext");
	kprobes.get = (void *)rvtlb_symbol("get_kprobe");
	kprobes.blacklist = (void *)rvtlb_symbol("kprobe_blacklist");
	kprobes.mutex = kprobes.blacklist ? (void *)rvtlb_symbol("kprobe_mutex") : NULL;
	kprobes.start = (void *)rvtlb_symbol("kprobe_blacklist_seq_start");
	kprobes.stop = (void *)rvtlb_symbol("kprobe_blacklist_seq_stop");
	return kprobes.get && (kprobes.mutex || (kprobes.start && kprobes.stop));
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

/*
 * A veneer is its jump's for good. The instruction before it stays zero: that
 * may be the end of the boot code, and makes the writer wait for a task that is
 * at the veneer's very start.
 */
static bool find_veneer(struct rvtlb_jump *jump)
{
	if (jump->veneer)
		return true;
	if (!padding_end || memcmp((void *)padding_end - sizeof(padding), padding, sizeof(padding)))
		return false;

	jump->veneer = padding_end - RVTLB_JUMP_SIZE;
	padding_end -= sizeof(padding);
	return true;
}

static bool encode(struct rvtlb_jump *jump, unsigned long target)
{
	unsigned long site = jump->site.start;

	if (jump->site.size == RVTLB_JUMP_SIZE)
		return rvtlb_encode_jump(jump->insns, site, target, RVTLB_T1);

	return find_veneer(jump) && rvtlb_encode_short_jump(jump->insns, site, jump->veneer) &&
	       rvtlb_encode_jump(&jump->veneer_insns[1], jump->veneer, target, RVTLB_T1);
}

int rvtlb_jump_aim(struct rvtlb_jump *jump, void *target, struct rvtlb_error *why)
{
	jump->site.start = jump->code.start;
	jump->site.size = rvtlb_jump_size(jump->code);
	if (!encode(jump, (unsigned long)target))
		return rvtlb_refuse(why, -EOPNOTSUPP,
				    "no jump that fits into %ps gets to the module",
				    (void *)jump->code.start);
	return 0;
}

/* Write the jumps or, with @undo, what was there before them. */
static int write_text(const struct rvtlb_jump *jumps, unsigned int count, bool undo)
{
	static struct rvtlb_write writes[2 * RVTLB_MAX_JUMPS];
	struct rvtlb_write *write = writes;
	const struct rvtlb_jump *jump;

	for (jump = jumps; jump < jumps + count; jump++) {
		*write++ = (struct rvtlb_write) {
			.address = jump->site.start,
			.insns = undo ? (const void *)jump->saved : jump->insns,
			.size = jump->site.size,
		};
		if (!jump->veneer)
			continue;
		*write++ = (struct rvtlb_write) {
			.address = jump->veneer - sizeof(u32),
			.insns = undo ? (const void *)padding : jump->veneer_insns,
			.size = sizeof(padding),
		};
	}
	return rvtlb_write_live_text(writes, write - writes);
}

static int write_jumps(struct rvtlb_jump *jumps, unsigned int count, struct rvtlb_error *why)
{
	struct rvtlb_jump *jump;
	int err;

	for (jump = jumps; jump < jumps + count; jump++)
		memcpy(jump->saved, (void *)jump->site.start, jump->site.size);

	err = write_text(jumps, count, false);
	if (err == -EBUSY)
		return rvtlb_refuse(why, err,
				    "a task was preempted in the code to be patched, and gets no CPU");
	if (err)
		return rvtlb_refuse(why, err, "cannot patch the kernel: %pe", ERR_PTR(err));
	return 0;
}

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
	const struct rvtlb_jump *probed;
	bool restored;
	unsigned int i;

	lock_kprobes();
	probed = find_probed(jumps, count);
	if (probed)
		rvtlb_wait_begin("the removal of a kprobe from %ps", (void *)probed->code.start);
	else
		rvtlb_wait_begin("any task that is preempted in a jump of rvtlb's to get a CPU");
	restored = !probed && !write_text(jumps, count, true);
	for (i = 0; IS_ENABLED(CONFIG_KPROBES) && restored && i < count; i++)
		list_del_rcu(&jumps[i].no_kprobes.list);
	unlock_kprobes();
	return restored;
}

void rvtlb_jumps_remove(struct rvtlb_jump *jumps, unsigned int count)
{
	while (!try_to_restore(jumps, count)) {
		pr_notice_once("waiting to restore the kernel's text: see waiting_for in info\n");
		msleep(100);
	}
	rvtlb_wait_end();
}

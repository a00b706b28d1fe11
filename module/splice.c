// SPDX-License-Identifier: GPL-2.0-only
/*
 * update_mmu_cache_range() is inline, and has no ftrace site. But the compiler
 * may keep a private copy of it for mm/memory.c. If recognise.c vouches for
 * that, a jump to fault.c goes over its first instructions.
 *
 * Every caller holds a page table's spinlock. So while patch_text() has the
 * machine stopped, no task is inside the copy or its replacement.
 */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/kprobes.h>
#include <linux/mutex.h>
#include <linux/rculist.h>
#include <linux/string.h>

#include "compat.h"
#include "text/decode.h"
#include "fault.h"
#include "machine.h"
#include "recognise.h"
#include "splice.h"
#include "symbols.h"

#define COPY_NAME	"update_mmu_cache_range"
#define JUMP_SIZE	8

/* Where each kind of fault fences a range: the first that the kernel has, and has not inlined. */
static const char * const callers[RVTLB_NR_FAULT_PATHS][5] = {
	[RVTLB_FAULT_ANON] = { "map_anon_folio_pte_nopf", "do_anonymous_page", "handle_pte_fault",
			       "__handle_mm_fault" },
	[RVTLB_FAULT_SWAP] = { "do_swap_page" },
	[RVTLB_FAULT_FILE] = { "set_pte_range" },
};

static void * const replacements[RVTLB_NR_SIGNATURES] = {
	[RVTLB_ADDRESS_NR] = rvtlb_fault_fence,
	[RVTLB_MM_ADDRESS_NR] = rvtlb_fault_fence_with_mm,
};

static struct {
	int (*patch_text)(void *addr, u32 *insns, size_t len);
	struct kprobe *(*get_kprobe)(void *addr);
	struct mutex *text_mutex, *kprobe_mutex;
	struct list_head *kprobe_blacklist;
} kernel;

static struct rvtlb_extent copy;
static unsigned long covered_paths;
static struct rvtlb_error obstacle;	/* empty if there is none */

static struct kprobe_blacklist_entry keep_out;
static u32 displaced[JUMP_SIZE / 4];
static bool armed;

/* A copy for one page only has been through constant propagation, and says so. */
static bool __init is_copy(unsigned long address, struct rvtlb_extent *found)
{
	char name[KSYM_SYMBOL_LEN];

	*found = rvtlb_symbol_at(address, name);
	return found->size >= JUMP_SIZE && found->start == address &&
	       str_has_prefix(name, COPY_NAME) && !strstr(name, "constprop");
}

/* The first copy that any caller calls becomes ours. */
static bool __init calls_the_copy(struct rvtlb_extent caller)
{
	struct rvtlb_insn insn, last = { };
	unsigned long pc, target;
	struct rvtlb_extent found;

	for (pc = caller.start; rvtlb_extent_has(caller, pc); pc += insn.length, last = insn) {
		insn = rvtlb_decode((void *)pc, caller.start + caller.size - pc);
		if (insn.op != RVTLB_OP_CALL)
			continue;

		target = pc + insn.imm;
		if (insn.rs1 && (last.op != RVTLB_OP_AUIPC || last.rd != insn.rs1))
			continue;
		if (insn.rs1)
			target += last.imm - last.length;

		if (!copy.size && is_copy(target, &found))
			copy = found;
		if (target == copy.start)
			return true;
	}
	return false;
}

static struct rvtlb_extent __init first_function(const char * const *names)
{
	while (names[1] && !rvtlb_symbol(*names))
		names++;
	return rvtlb_function(*names);
}

static bool __init find_kernel_parts(void)
{
	kernel.patch_text = (void *)rvtlb_symbol("patch_text");
	kernel.text_mutex = (void *)rvtlb_symbol("text_mutex");
	kernel.get_kprobe = (void *)rvtlb_symbol("get_kprobe");
	kernel.kprobe_mutex = (void *)rvtlb_symbol("kprobe_mutex");
	kernel.kprobe_blacklist = (void *)rvtlb_symbol("kprobe_blacklist");

	return kernel.patch_text && kernel.text_mutex &&
	       (!IS_ENABLED(CONFIG_KPROBES) ||
		(kernel.get_kprobe && kernel.kprobe_mutex && kernel.kprobe_blacklist));
}

static const char * __init find_copy(void)
{
	unsigned int path;

	if (riscv_isa_extension_available(NULL, SVVPTC))
		return "this CPU has Svvptc, and its faults need no fence";
	if (!rvtlb_flushes_by_address(&rvtlb_machine))
		return "an erratum of this CPU forbids flushing by address";
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		return "with CONFIG_PREEMPT_RT a task can be preempted inside the code";
	if (CALLERS_KNOW_CLOBBERS)
		return "this compiler lets callers rely on the registers that a function leaves";

	for (path = 0; path < RVTLB_NR_FAULT_PATHS; path++)
		if (calls_the_copy(first_function(callers[path])))
			__set_bit(path, &covered_paths);
	if (!copy.size)
		return "the kernel has no out-of-line copy of " COPY_NAME "()";

	if (!PATCHES_BY_BYTES)
		return "this kernel's patch_text() cannot put the code back";
	if (!find_kernel_parts())
		return "the kernel lacks CONFIG_KALLSYMS_ALL, or a symbol for patching its text";
	return NULL;
}

static int recognise(struct rvtlb_error *why)
{
	struct rvtlb_error detail;
	int signature = rvtlb_recognise((void *)copy.start, copy.size, &detail);

	if (signature >= 0)
		return signature;
	return rvtlb_refuse(why, signature, "cannot take over %ps: %.100s", (void *)copy.start,
			    detail.text);
}

/* A kprobe that is in the way now may be gone by the time that we arm. */
void __init rvtlb_splice_init(void)
{
	const char *reason = find_copy();
	struct rvtlb_error why;

	if (!reason && recognise(&why) == -EOPNOTSUPP)
		reason = why.text;
	strscpy(obstacle.text, reason ?: "", sizeof(obstacle.text));
}

int rvtlb_splice_check(struct rvtlb_error *why)
{
	if (*obstacle.text)
		return rvtlb_refuse(why, -EOPNOTSUPP, "fault_threshold: %.180s", obstacle.text);
	return 0;
}

/*
 * A kprobe remembers the instruction under it, even while it is disabled, and
 * puts that back. So none may be there when we patch, in either direction.
 */
static bool has_kprobe(void)
{
	unsigned long offset;

	for (offset = 0; IS_ENABLED(CONFIG_KPROBES) && offset < copy.size; offset += 2)
		if (kernel.get_kprobe((void *)copy.start + offset))
			return true;
	return false;
}

static void lock_kprobes(void)
{
	if (IS_ENABLED(CONFIG_KPROBES))
		mutex_lock(kernel.kprobe_mutex);
}

static void unlock_kprobes(void)
{
	if (IS_ENABLED(CONFIG_KPROBES))
		mutex_unlock(kernel.kprobe_mutex);
}

static int patch(u32 *insns)
{
	int err;

	/* 6.12's ftrace takes these two in the other order, which hotplug makes a deadlock. */
	cpus_read_lock();
	while (!mutex_trylock(kernel.text_mutex)) {
		cpus_read_unlock();
		msleep(20);
		cpus_read_lock();
	}
	err = kernel.patch_text((void *)copy.start, insns, JUMP_SIZE);
	mutex_unlock(kernel.text_mutex);
	cpus_read_unlock();
	return err;
}

static int arm_locked(struct rvtlb_error *why)
{
	u32 jump[JUMP_SIZE / 4];
	int signature, err;
	long distance;

	if (has_kprobe())
		return rvtlb_refuse(why, -EBUSY, "a kprobe is in %ps: see debugfs's kprobes/list",
				    (void *)copy.start);
	signature = recognise(why);
	if (signature < 0)
		return signature;

	/* auipc t1 and jr t1. A module is always within their reach of the kernel. */
	distance = (unsigned long)replacements[signature] - copy.start;
	jump[0] = ((distance + 0x800) & 0xfffff000) | RVTLB_T1 << 7 | 0x17;
	jump[1] = (distance & 0xfff) << 20 | RVTLB_T1 << 15 | 0x67;

	memcpy(displaced, (void *)copy.start, JUMP_SIZE);
	err = patch(jump);
	if (err)
		return rvtlb_refuse(why, err, "cannot patch %ps: %pe", (void *)copy.start,
				    ERR_PTR(err));

	keep_out.start_addr = copy.start;
	keep_out.end_addr = copy.start + copy.size;
	if (IS_ENABLED(CONFIG_KPROBES))
		list_add_tail_rcu(&keep_out.list, kernel.kprobe_blacklist);
	WRITE_ONCE(armed, true);
	return 0;
}

int rvtlb_splice_arm(struct rvtlb_error *why)
{
	int err;

	if (armed)
		return 0;

	lock_kprobes();
	err = arm_locked(why);
	unlock_kprobes();
	return err;
}

void rvtlb_splice_disarm(void)
{
	if (!armed)
		return;

	/* A kprobe that was on its way in while we armed had passed the blacklist already. */
	lock_kprobes();
	while (has_kprobe() || patch(displaced)) {
		unlock_kprobes();
		pr_warn_once("waiting to restore %ps: remove any kprobe from it\n",
			     (void *)copy.start);
		msleep(100);
		lock_kprobes();
	}
	if (IS_ENABLED(CONFIG_KPROBES))
		list_del_rcu(&keep_out.list);
	unlock_kprobes();

	synchronize_rcu();
	WRITE_ONCE(armed, false);
}

bool rvtlb_splice_covers(enum rvtlb_fault_path path)
{
	return !*obstacle.text && test_bit(path, &covered_paths);
}

bool rvtlb_splice_is_armed(void)
{
	return READ_ONCE(armed);
}

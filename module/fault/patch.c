// SPDX-License-Identifier: GPL-2.0-only
/*
 * update_mmu_cache_range() is inline, and has no ftrace site. But the compiler
 * may keep a private copy of it for mm/memory.c. If recognise.c vouches for
 * that, a jump to fault.c goes over its first instructions.
 *
 * Every caller holds a page table's spinlock. So while the machine is stopped
 * to write the text, no task is inside the copy or its replacement.
 */

#include <linux/rcupdate.h>
#include <linux/string.h>
#include <rvtlb/obstacles.h>
#include <rvtlb/rules.h>

#include "base/compat.h"
#include "base/machine.h"
#include "base/symbols.h"
#include "fault/fault.h"
#include "fault/patch.h"
#include "fault/recognise.h"
#include "text/decode.h"
#include "text/jump.h"

#define COPY_NAME	"update_mmu_cache_range"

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

static struct rvtlb_extent copy;
static unsigned long covered_paths;
static struct rvtlb_error obstacle;	/* empty if there is none */

static struct rvtlb_jump jump;
static bool armed;

/* A copy for one page only has been through constant propagation, and says so. */
static bool __init is_copy(unsigned long address, struct rvtlb_extent *found)
{
	char name[KSYM_SYMBOL_LEN];

	*found = rvtlb_symbol_at(address, name);
	return found->size >= RVTLB_JUMP_SIZE && found->start == address &&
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
		if (insn.op != RVTLB_OP_CALL || !rvtlb_find_target(&insn, &last, pc, &target))
			continue;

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

static const char * __init find_copy(void)
{
	const char *reason = rvtlb_fault_obstacle(&rvtlb_machine);
	unsigned int path;

	if (reason)
		return reason;
	if (CALLERS_KNOW_CLOBBERS)
		return "this compiler lets callers rely on the registers that a function leaves";

	for (path = 0; path < RVTLB_NR_FAULT_PATHS; path++)
		if (calls_the_copy(first_function(callers[path])))
			__set_bit(path, &covered_paths);
	if (!copy.size)
		return RVTLB_NO_FAULT_COPY;
	return rvtlb_jumps_obstacle();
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
void __init rvtlb_fault_patch_init(void)
{
	const char *reason = find_copy();
	struct rvtlb_error why;

	if (!reason && recognise(&why) == -EOPNOTSUPP)
		reason = why.text;
	strscpy(obstacle.text, reason ?: "", sizeof(obstacle.text));
}

int rvtlb_fault_patch_check(struct rvtlb_error *why)
{
	if (*obstacle.text)
		return rvtlb_refuse(why, -EOPNOTSUPP, "fault_threshold: %.180s", obstacle.text);
	return 0;
}

static int choose_replacement(struct rvtlb_jump *ours, struct rvtlb_error *why)
{
	int signature = recognise(why);

	if (signature < 0)
		return signature;
	ours->target = replacements[signature];
	return 0;
}

int rvtlb_fault_patch_arm(struct rvtlb_error *why)
{
	int err;

	if (armed)
		return 0;

	jump.code = copy;
	err = rvtlb_jumps_insert(&jump, 1, choose_replacement, why);
	WRITE_ONCE(armed, !err);
	return err;
}

void rvtlb_fault_patch_disarm(void)
{
	if (!armed)
		return;

	rvtlb_jumps_remove(&jump, 1);
	synchronize_rcu();
	WRITE_ONCE(armed, false);
}

bool rvtlb_fault_patch_covers(enum rvtlb_fault_path path)
{
	return !*obstacle.text && test_bit(path, &covered_paths);
}

bool rvtlb_fault_patch_is_armed(void)
{
	return READ_ONCE(armed);
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * update_mmu_cache_range() is inline, and has no ftrace site. The compiler may keep a
 * private copy of it for mm/memory.c. If recognise.c vouches for that, a jump to fault.c
 * goes over its first instructions. Where the compiler has inlined it, loop.c takes over
 * its loop.
 *
 * Every caller holds a page table's spinlock. So while the machine is stopped
 * to write the text, no task is inside that code or its replacement.
 */

#include <linux/rcupdate.h>
#include <linux/string.h>
#include <rvtlb/rules.h>
#include <rvtlb/unsupported.h>

#include "base/compat.h"
#include "base/machine.h"
#include "base/symbols.h"
#include "fault/fault.h"
#include "fault/loop.h"
#include "fault/patch.h"
#include "fault/recognise.h"
#include "text/calls.h"
#include "text/jump.h"
#include "text/write.h"

static_assert(RVTLB_MAX_LOOP_SIZE <= RVTLB_MAX_SITE);

/* They are written anew at each arming, which a kprobe would not survive. */
NOKPROBE_SYMBOL(rvtlb_fault_stubs);

/* Where each kind of fault fences a range: the first that the kernel has, and has not inlined. */
static const char * const callers[RVTLB_NR_FAULT_PATHS][6] = {
	[RVTLB_FAULT_ANON] = { "map_anon_folio_pte_nopf", "do_anonymous_page", "handle_pte_fault",
			       "__handle_mm_fault", "handle_mm_fault" },
	[RVTLB_FAULT_SWAP] = { "do_swap_page" },
	[RVTLB_FAULT_FILE] = { "set_pte_range" },
};

static void * const replacements[RVTLB_NR_SIGNATURES] = {
	[RVTLB_ADDRESS_NR] = rvtlb_fault_fence,
	[RVTLB_MM_ADDRESS_NR] = rvtlb_fault_fence_with_mm,
};

/* A jump for each loop, and then one for the copy if there is one. */
static struct rvtlb_jump jumps[RVTLB_MAX_LOOPS + 1];
static struct rvtlb_loop loops[RVTLB_MAX_LOOPS];
static unsigned int nr_loops;
static struct rvtlb_extent copy;

static unsigned long covered_paths;
static bool armed;

static unsigned int nr_jumps(void)
{
	return nr_loops + !!copy.size;
}

static struct rvtlb_code in_place(struct rvtlb_extent function)
{
	return (struct rvtlb_code) { (void *)function.start, function.size, function.start };
}

static int cannot_take_over(struct rvtlb_extent function, int err, const struct rvtlb_error *detail,
			    struct rvtlb_error *why)
{
	return rvtlb_refuse(why, err, "cannot take over %ps: %.100s", (void *)function.start,
			    detail->text);
}

static int recognise(struct rvtlb_extent function, struct rvtlb_error *why)
{
	struct rvtlb_error detail;
	int signature = rvtlb_recognise((void *)function.start, function.size, &detail);

	return signature < 0 ? cannot_take_over(function, signature, &detail, why) : signature;
}

/* A copy for one page only has been through constant propagation, and says so. */
static bool __init is_copy(const char *name)
{
	return str_has_prefix(name, "update_mmu_cache_range") && !strstr(name, "constprop");
}

/* A kprobe that is in the way now may be gone by the time that we arm. */
static bool __init takes_copy(struct rvtlb_extent caller, struct rvtlb_error *why)
{
	struct rvtlb_extent found = rvtlb_find_callee(caller, is_copy);

	if (found.size < RVTLB_JUMP_SIZE || copy.size)
		return found.size && found.start == copy.start;
	if (CALLERS_KNOW_CLOBBERS)
		return rvtlb_refuse(why, false, RVTLB_KNOWN_CLOBBERS);
	if (recognise(found, why) == -EOPNOTSUPP)
		return false;
	copy = found;
	return true;
}

static bool __init takes_loops(struct rvtlb_extent function, struct rvtlb_error *why)
{
	struct rvtlb_code code = in_place(function);
	struct rvtlb_error detail;
	int i, count;

	count = rvtlb_loops_find(&code, &loops[nr_loops], RVTLB_MAX_LOOPS - nr_loops, &detail);
	if (count < 0)
		cannot_take_over(function, count, &detail, why);
	for (i = 0; i < count; i++)
		jumps[nr_loops++].code = function;
	return count > 0;
}

static struct rvtlb_extent __init first_function(const char * const *names)
{
	while (names[1] && !rvtlb_symbol(*names))
		names++;
	return rvtlb_function_body(rvtlb_function(*names));
}

static const char * __init find_fences(struct rvtlb_error *why)
{
	unsigned int path;

	strscpy(why->text, "the fault handlers have no loop of fences", sizeof(why->text));
	for (path = 0; path < RVTLB_NR_FAULT_PATHS; path++) {
		struct rvtlb_extent caller = first_function(callers[path]);

		if (takes_copy(caller, why))
			__set_bit(path, &covered_paths);
		if (HAS_LARGE_FAULTS && takes_loops(caller, why))
			__set_bit(path, &covered_paths);
	}
	jumps[nr_loops].code = copy;

	if (covered_paths)
		return NULL;
	return HAS_LARGE_FAULTS ? why->text : RVTLB_NO_LARGE_FAULTS;
}

const char * __init rvtlb_fault_patch_init(void)
{
	static struct rvtlb_error why;

	return rvtlb_fault_unsupported(&rvtlb_machine) ? NULL : find_fences(&why);
}

/* When we first looked, a kprobe may have hidden a branch into the loop. */
static int check_again(const struct rvtlb_jump *jump, struct rvtlb_error *why)
{
	struct rvtlb_code code = in_place(jump->code);
	struct rvtlb_loop found[RVTLB_MAX_LOOPS];
	struct rvtlb_error detail;
	int count = rvtlb_loops_find(&code, found, ARRAY_SIZE(found), &detail);

	return count < 0 ? cannot_take_over(jump->code, count, &detail, why) : 0;
}

static int write_stub(struct rvtlb_jump *jump, struct rvtlb_error *why)
{
	const struct rvtlb_loop *loop = &loops[jump - jumps];
	struct rvtlb_code code = in_place(jump->code);
	struct rvtlb_stub stub = {
		.address = (unsigned long)rvtlb_fault_stubs + (jump - jumps) * RVTLB_STUB_SIZE,
		.fence_range = (unsigned long)rvtlb_fault_stub_call,
	};
	struct rvtlb_write write;
	int err;

	if (!rvtlb_loop_replace(&stub, &code, loop))
		return rvtlb_refuse(why, -EOPNOTSUPP, "the module is out of the range of %ps",
				    (void *)code.address);

	jump->site = (struct rvtlb_extent) { code.address + loop->offset, loop->size };
	memcpy(jump->insns, stub.patch, loop->size);
	write = (struct rvtlb_write) { stub.address, stub.text, stub.size };
	err = rvtlb_write_unused_text(&write);
	return err ? rvtlb_refuse(why, err, "cannot write a stub: %pe", ERR_PTR(err)) : 0;
}

static int prepare(struct rvtlb_jump *jump, struct rvtlb_error *why)
{
	int signature;

	if (jump < jumps + nr_loops)
		return check_again(jump, why) ?: write_stub(jump, why);

	signature = recognise(copy, why);
	return signature < 0 ? signature : rvtlb_jump_aim(jump, replacements[signature], why);
}

int rvtlb_fault_patch_arm(struct rvtlb_error *why)
{
	int err;

	if (armed)
		return 0;

	err = rvtlb_jumps_insert(jumps, nr_jumps(), prepare, why);
	WRITE_ONCE(armed, !err);
	return err;
}

void rvtlb_fault_patch_disarm(void)
{
	if (!armed)
		return;

	rvtlb_jumps_remove(jumps, nr_jumps());
	synchronize_rcu();
	WRITE_ONCE(armed, false);
}

bool rvtlb_fault_patch_covers(enum rvtlb_fault_path path)
{
	return test_bit(path, &covered_paths);
}

bool rvtlb_fault_patch_is_armed(void)
{
	return READ_ONCE(armed);
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * Cache an entry of each kind, change them all, and execute one form of a fence.
 * The result names those that it dropped.
 */

#include "bare.h"

#define NAPOT_64K	(8 * PAGE_SIZE)		/* in the low bits of the PPN */
#define TABLE_ADDR	(3 * HUGE_SIZE)

static const struct subject {
	const char *name;
	int space;
	uint64_t addr, size, flags;
} subjects[] = {
	{ "zero", 1, 0, PAGE_SIZE, 0 },
	{ "page", 1, 0x1000, PAGE_SIZE, 0 },
	{ "global", 1, 0x2000, PAGE_SIZE, PTE_G },
	{ "napot0", 1, 0x10000, PAGE_SIZE, PTE_N },
	{ "napot1", 1, 0x11000, PAGE_SIZE, PTE_N },
	{ "huge", 1, HUGE_SIZE, HUGE_SIZE, 0 },
	{ "giga", 1, GIGA_SIZE, GIGA_SIZE, 0 },
	{ "asid0", 0, 0x1000, PAGE_SIZE, 0 },
	{ "asid2", 2, 0x1000, PAGE_SIZE, 0 },
	{ }
};

/* Without ASIDs no entry outlives a change of address space. */
#define for_each_subject(subject)						\
	for (const struct subject *subject = subjects; subject->name; subject++)	\
		if (answer.asids || subject->space == 1)

static void map(const struct subject *subject, uint64_t frame)
{
	if (subject->size == GIGA_SIZE)
		frame = frame == OLD_FRAME ? RAM_START : RAM_START + GIGA_SIZE;
	set_pte(slot_for(subject->space, subject->addr, subject->size),
		frame + (subject->flags & PTE_N ? NAPOT_64K : 0), DATA | subject->flags);
}

static void touch(const struct subject *subject)
{
	if (subject->space != 1)
		enter(subject->space, subject->space);
	load(subject->addr);
	if (subject->space != 1)
		enter(1, 1);
}

static void cache_and_change(void)
{
	start_afresh();
	for_each_subject(subject) {
		map(subject, OLD_FRAME);
		touch(subject);
	}
	slot_for(1, TABLE_ADDR, PAGE_SIZE);
	load(TABLE_ADDR);

	/* The other hart is not to have these tables. */
	on_other_hart(leave);
	for_each_subject(subject)
		map(subject, NEW_FRAME);
	set_pte(slot_for(1, TABLE_ADDR, HUGE_SIZE), 0, 0);
}

static void print_dropped(const char *fence)
{
	print(fence);
	print(":");
	counted();
	return_to_user();
	if (!counted().reports)
		print(" table");
	for_each_subject(subject) {
		touch(subject);
		if (!counted().reports) {
			print(" ");
			print(subject->name);
		}
	}
	print("\n");
}

/* With @addr in t0 and @asid in t1. */
#define TRY(insns, addr, asid) do {							\
	cache_and_change();								\
	asm volatile("li t0, " #addr "; li t1, " #asid "; " insns : : : "t0", "t1", "memory");	\
	print_dropped(insns " (" #addr ", " #asid ")");					\
} while (0)

#define BRACKETED(insn)	"sfence.w.inval; " insn "; sfence.inval.ir"

void try_fences(void)
{
	TRY("nop", 0, 0);
	TRY("sfence.vma x0, x0", 0, 0);
	TRY("sfence.vma x0, t1", 0, 0);
	TRY("sfence.vma x0, t1", 0, 1);
	TRY("sfence.vma x0, t1", 0, 2);
	TRY("sfence.vma t0, x0", 0, 0);
	TRY("sfence.vma t0, x0", 0x1fff, 0);
	TRY("sfence.vma t0, x0", 0x2000, 0);
	TRY("sfence.vma t0, x0", 0x600000, 0);
	TRY("sfence.vma t0, t1", 0x1000, 0);
	TRY("sfence.vma t0, t1", 0x1000, 1);
	TRY("sfence.vma t0, t1", 0x2000, 1);
	TRY("sfence.vma t0, t1", 0x10000, 1);
	TRY("sfence.vma t0, t1", 0x3ff000, 1);
	TRY("sfence.vma t0, t1", 0x7ffff000, 1);
	TRY("sfence.vma t0, t1", 0x8000001000, 1);
	TRY(BRACKETED("sinval.vma x0, x0"), 0, 0);
	TRY(BRACKETED("sinval.vma x0, t1"), 0, 1);
	TRY(BRACKETED("sinval.vma t0, x0"), 0x1000, 0);
	TRY(BRACKETED("sinval.vma t0, t1"), 0x1000, 1);
	TRY(BRACKETED("nop"), 0, 0);
	TRY("sinval.vma x0, x0; sfence.inval.ir", 0, 0);
	TRY("sfence.w.inval; sinval.vma x0, x0", 0, 0);
	TRY(BRACKETED(BRACKETED("nop") "; sinval.vma t0, t1"), 0x1000, 1);

	asm volatile("sfence.w.inval");
	cache_and_change();
	asm volatile("sinval.vma x0, x0; sfence.inval.ir");
	print_dropped("opened before the stores");

	cache_and_change();
	on_other_hart(fence_everything);
	print_dropped("on the other hart");
}

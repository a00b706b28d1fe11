// SPDX-License-Identifier: GPL-2.0-only
/* Which uses of an old entry the judge reports. No hart fences unless it says so. */

#include "bare.h"

#define PAGE		(HUGE_SIZE + PAGE_SIZE)
#define INSN_RET	0x00008067
#define INSN_NOP	0x00000013
#define INSN_ECALL	0x00000073
#define INSN_LI(rd, n)	(INSN_NOP | (rd) << 7 | (n) << 20)
#define A2		12
#define A7		17
#define MANY_TABLES	80	/* of 512 pages each: more than a hart has room for */

static uint64_t *leaf, *table;

static void load_page(void)
{
	load(PAGE);
}

static void store_page(void)
{
	store(PAGE);
}

static void fetch_page(void)
{
	((void (*)(void))PAGE)();
}

static void begin(uint64_t flags, void (*use)(void))
{
	start_afresh();
	*(uint32_t *)OLD_FRAME = INSN_RET;
	leaf = slot_for(1, PAGE, PAGE_SIZE);
	table = slot_for(1, PAGE, HUGE_SIZE);
	set_pte(leaf, OLD_FRAME, flags);
	use();
}

static void print_count(const char *name, uint64_t count)
{
	if (!count)
		return;
	print(name);
	print_number(count);
}

/* The counts that are not 0, the start of each report, and whether it has a line "replaced". */
static void end(const char *name)
{
	struct counts counts = counted();

	print(name);
	print(":");
	print_count(" in_flight=", counts.in_flight);
	print_count(" refaults=", counts.refaults);
	print_count(" evictions=", counts.evictions);
	for (; counts.reports; counts.reports--) {
		char *rest = answer.report;
		bool replaced = false;

		set_mark(MARK_REPORT, &answer);
		for (const char *at = answer.report; *at; at++)
			replaced |= at[0] == '\n' && at[1] && at[3] == 'r';
		while (*rest != ',')
			rest++;
		*rest = '\0';
		print(answer.report + sizeof("judge"));
		print(replaced ? ", replaced" : "");
	}
	print("\n");
}

static void try_leaf(const char *name, uint64_t before, uint64_t frame, uint64_t after,
		     void (*use)(void))
{
	begin(before, use);
	set_pte(leaf, frame, after);
	return_to_user();
	use();
	end(name);
}

static void try_leaves(void)
{
	try_leaf("load from an unmapped page", DATA, 0, 0, load_page);
	try_leaf("store to a page that moved", DATA, NEW_FRAME, DATA, store_page);
	try_leaf("store to a protected page", DATA, OLD_FRAME, READ_ONLY, store_page);
	try_leaf("load from a protected page", DATA, OLD_FRAME, READ_ONLY, load_page);
	try_leaf("store to a cleaned page", DATA, OLD_FRAME, DATA & ~PTE_D, store_page);
	try_leaf("load from an aged page", DATA, OLD_FRAME, DATA & ~PTE_A, load_page);
	try_leaf("store to a page made writable", READ_ONLY, NEW_FRAME, DATA, store_page);
	try_leaf("fetch from a page of data", READ_ONLY | PTE_X, OLD_FRAME, DATA, fetch_page);
	try_leaf("load from a new page", 0, OLD_FRAME, DATA, load_page);
}

static void overwrite(uint64_t frame)
{
	asm volatile("sd zero, 0(%0)" : : "r" (frame) : "memory");
}

static void overwrite_old_frame(void)
{
	overwrite(OLD_FRAME);
}

static void try_flushes_in_flight(void)
{
	begin(DATA, load_page);
	on_other_hart(load_page);
	set_pte(leaf, 0, 0);
	fence_everything();
	on_other_hart(load_page);
	end("before the thread returns");
	let_another_thread_return();
	on_other_hart(return_to_user);
	on_other_hart(load_page);
	end("after other threads have");
	return_to_user();
	load_page();
	on_other_hart(load_page);
	end("after it has");

	begin(DATA, load_page);
	set_pte(leaf, 0, 0);
	set_pte(leaf, OLD_FRAME, DATA);
	return_to_user();
	set_pte(leaf, 0, 0);
	load_page();
	end("put back, and later cleared");

	begin(DATA, load_page);
	overwrite_old_frame();
	set_pte(leaf, 0, 0);
	overwrite(NEW_FRAME);
	on_other_hart(overwrite_old_frame);
	load_page();
	end("before the thread frees the page");
	overwrite_old_frame();
	load_page();
	end("after it has freed it");
}

/* The other hart has the page cached, and this hart's thread has not flushed it yet. */
static void begin_unmapped(void)
{
	begin(DATA, load_page);
	on_other_hart(load_page);
	set_pte(leaf, 0, 0);
	fence_everything();
}

static void try_refill(const char *name, uint64_t frame, uint64_t flags)
{
	set_pte(leaf, frame, flags);
	on_other_hart(load_page);
	end(name);
}

static void try_replacements(void)
{
	uint64_t pte = NEW_FRAME >> PAGE_SHIFT << PTE_PPN_SHIFT | DATA;

	begin_unmapped();
	try_refill("another frame is mapped", NEW_FRAME, READ_ONLY);
	begin_unmapped();
	try_refill("the same frame is mapped again", OLD_FRAME, READ_ONLY);
	begin_unmapped();
	try_refill("a swap entry is left", NEW_FRAME, DATA & ~PTE_V);

	begin_unmapped();
	set_pte(leaf, NEW_FRAME, DATA);
	try_refill("another frame has come and gone", 0, 0);

	begin_unmapped();
	on_other_hart(fence_everything);
	try_refill("break, fence, make", NEW_FRAME, DATA);

	begin_unmapped();
	set_pte(table, NEW_FRAME, DATA);
	on_other_hart(load_page);
	on_other_hart(load_page);
	end("a huge page is mapped over it");

	begin(DATA, load_page);
	asm volatile("sd %0, 0(%1)\n\tlb zero, 0(%2)" : : "r" (pte), "r" (leaf), "r" (PAGE)
		     : "memory");
	end("a load that may have come before the new PTE");
	load_page();
	end("the load after that one");
}

enum advice { DONTNEED, PAGEOUT, NO_CALL };

/* This hart's thread goes to user mode, and comes back by a system call of Linux's. */
static void call_madvise(enum advice advice)
{
	static uint32_t code[][3] = {
		[DONTNEED] = { INSN_LI(A2, 4), INSN_LI(A7, 233), INSN_ECALL },
		[PAGEOUT] = { INSN_LI(A2, 21), INSN_LI(A7, 233), INSN_ECALL },
		[NO_CALL] = { INSN_LI(A2, 4), INSN_LI(A7, 0), INSN_ECALL },
	};
	uint64_t thread;

	asm("mv %0, tp" : "=r" (thread));
	visit_user_mode((uint64_t)code[advice] + USER_ALIAS, thread);
}

static void try_discards(void)
{
	call_madvise(DONTNEED);
	begin_unmapped();
	try_refill("refilled during MADV_DONTNEED", NEW_FRAME, DATA);
	call_madvise(NO_CALL);
	on_other_hart(load_page);
	end("once that has returned");
	begin_unmapped();
	try_refill("refilled during another call", NEW_FRAME, DATA);

	call_madvise(PAGEOUT);
	begin_unmapped();
	try_refill("refilled during MADV_PAGEOUT", NEW_FRAME, DATA);
}

static void unlink_table(void)
{
	set_pte(table, 0, 0);
	fence_everything();
	return_to_user();
}

static void come_back(void)
{
	enter(1, 1);
}

static void try_tables(void)
{
	begin(DATA, load_page);
	unlink_table();
	on_other_hart(nap);
	end("a table freed under a sleeper that never used it");

	begin(DATA, load_page);
	set_pte(table, 0, 0);
	on_other_hart(nap);
	on_other_hart(fence_everything);
	unlink_table();
	on_other_hart(nap);
	end("under one that fences in time");

	begin(DATA, load_page);
	on_other_hart(load_page);
	on_other_hart(leave);
	unlink_table();
	on_other_hart(nap);
	end("under one that has left");
	on_other_hart(come_back);
	on_other_hart(return_to_user);
	end("and comes back");
	on_other_hart(load_page);
	end("and uses a page of it");
}

static void try_asids(void)
{
	begin(DATA, load_page);
	enter(2, 1);
	load_page();
	end("an ASID given to other tables");

	begin(DATA, load_page);
	set_pte(leaf, 0, 0);
	enter(2, 1);
	load_page();
	end("while a flush of the old ones is in flight");

	begin(DATA, load_page);
	*slot_for(2, PAGE, GIGA_SIZE) = *slot_for(1, PAGE, GIGA_SIZE);
	enter(2, 1);
	nap();
	end("to another root above the same tables");
	set_pte(slot_for(2, PAGE, GIGA_SIZE), 0, 0);
	return_to_user();
	nap();
	end("which then lets go of them");

	start_afresh();
	asm volatile("sfence.vma zero, %0" : : "r" (0x10001UL) : "memory");
	end("a generation in the ASID");
}

static void try_many_pages(void)
{
	begin(DATA, load_page);
	for (int i = 0; i < 1 << TABLE_SHIFT; i++)
		set_pte(leaf - 1 + i, OLD_FRAME, DATA);
	for (int i = 1; i < MANY_TABLES; i++)
		table[i] = *table;
	for (uint64_t at = 0; at < MANY_TABLES * HUGE_SIZE; at += PAGE_SIZE)
		load(HUGE_SIZE + at);
	end("more pages than there is room for");
}

static void try_many_reports(void)
{
	static uint32_t code[2] __attribute__((aligned(8))) = { INSN_NOP, INSN_ECALL };
	uint64_t of_code = 0, others = 0;

	begin(DATA, load_page);
	for (uint32_t immediate = 0; immediate < 100; immediate++) {
		code[0] = INSN_NOP | immediate << 20;
		visit_user_mode((uint64_t)code + USER_ALIAS, 0);
	}
	set_pte(leaf, 0, 0);
	return_to_user();
	load_page();

	for (;;) {
		set_mark(MARK_REPORT, &answer);
		if (!*answer.report)
			break;
		if (answer.report[sizeof("judge: hart 0: stale")] == 'i')
			of_code++;
		else
			others++;
	}
	print("a stale load after 99 stale instructions:");
	print_count(" instructions=", of_code);
	print_count(" others=", others);
	print("\n");
}

/* It is left unread, for QEMU to print. */
static void leave_a_report(void)
{
	begin(DATA, load_page);
	set_pte(leaf, 0, 0);
	asm volatile("sfence.vma %0, %1" : : "r" (PAGE), "r" (2UL) : "memory");
	return_to_user();
	load_page();
}

void try_uses(void)
{
	try_leaves();
	try_flushes_in_flight();
	try_replacements();
	try_discards();
	try_tables();
	try_asids();
	try_many_pages();
	try_many_reports();
	leave_a_report();
}

// SPDX-License-Identifier: GPL-2.0-only
/* What the meter counts. The program's own code and data take one entry, which is global. */

#include "bare.h"

static void result(const char *name, uint64_t count)
{
	print(name);
	print(": ");
	print_number(count);
	print("\n");
}

static uint64_t misses(int pages, uint64_t stride)
{
	counted();
	for (int i = 0; i < pages; i++)
		load(i * stride);
	return counted().misses;
}

/* Of a second pass. */
static uint64_t warm_misses(int pages, uint64_t stride)
{
	fence_everything();
	misses(pages, stride);
	return misses(pages, stride);
}

static uint64_t instructions(uint64_t loops)
{
	counted();
	count_down(loops);
	return counted().instructions;
}

void try_meter(void)
{
	uint64_t count;

	for (uint64_t addr = 0; addr < HUGE_SIZE; addr += PAGE_SIZE)
		set_pte(slot_for(1, addr, PAGE_SIZE), OLD_FRAME, DATA);

	result("8 new pages", misses(8, PAGE_SIZE));
	result("15 pages again", warm_misses(15, PAGE_SIZE));
	result("16 pages again", warm_misses(16, PAGE_SIZE));
	result("3 pages again, 8 apart", warm_misses(3, 8 * PAGE_SIZE));

	warm_misses(8, PAGE_SIZE);
	asm volatile("sfence.vma %0, %1" : : "r" (PAGE_SIZE), "r" (1UL) : "memory");
	result("8 pages after a fence of one", misses(8, PAGE_SIZE));
	warm_misses(8, PAGE_SIZE);
	asm volatile("sfence.vma zero, %0" : : "r" (2UL) : "memory");
	result("after one of another ASID", misses(8, PAGE_SIZE));
	warm_misses(8, PAGE_SIZE);
	asm volatile("sfence.vma zero, %0" : : "r" (1UL) : "memory");
	result("after one of theirs", misses(8, PAGE_SIZE));

	set_pte(slot_for(1, 0, HUGE_SIZE), OLD_FRAME, DATA);
	fence_everything();
	result("8 parts of a huge page", misses(8, PAGE_SIZE));

	counted();
	return_to_user();
	result("a page of user code", counted().user_misses);

	for (int i = 0; i < 5; i++)
		interrupt();
	result("5 interrupts", counted().interrupts);

	asm volatile("sfence.vma; sfence.w.inval; sinval.vma x0, x0; sfence.inval.ir"
		     : : : "memory");
	result("a fence of each kind", counted().fences);

	count = instructions(1001);
	result("1000 more loops of two instructions", count - instructions(1));
}

// SPDX-License-Identifier: GPL-2.0-only

#include "bare.h"

#define UART		0x10000000UL
#define FINISHER	0x100000UL
#define FINISHER_PASS	0x5555

/* Above the RAM lie the same for user mode, and then the devices. */
#define DEVICES		(4 * GIGA_SIZE)

#define NR_TABLES	32

struct answer answer;
static uint64_t tables[NR_TABLES][1 << TABLE_SHIFT] __attribute__((aligned(PAGE_SIZE)));
static int nr_tables;
static void (*request)(void);

void print(const char *text)
{
	while (*text)
		__atomic_store_n((char *)(DEVICES + UART), *text++, __ATOMIC_RELAXED);
}

void print_number(uint64_t number)
{
	if (number >= 10)
		print_number(number / 10);
	print((char []) { '0' + number % 10, 0 });
}

void set_pte(uint64_t *slot, uint64_t target, uint64_t flags)
{
	__atomic_store_n(slot, target >> PAGE_SHIFT << PTE_PPN_SHIFT | flags, __ATOMIC_SEQ_CST);
}

uint64_t new_table(void)
{
	uint64_t *table = tables[nr_tables++];

	for (int i = 0; i < 1 << TABLE_SHIFT; i++)
		set_pte(&table[i], 0, 0);
	return (uint64_t)table;
}

uint64_t *slot_for(int space, uint64_t addr, uint64_t size)
{
	uint64_t *table = tables[space];

	for (uint64_t covers = GIGA_SIZE;; covers >>= TABLE_SHIFT) {
		uint64_t *slot = &table[addr / covers % (1 << TABLE_SHIFT)];

		if (covers == size)
			return slot;
		if (!*slot)
			set_pte(slot, new_table(), PTE_V);
		table = (uint64_t *)(*slot >> PTE_PPN_SHIFT << PAGE_SHIFT);
	}
}

void enter(int space, uint64_t asid)
{
	asm volatile("csrw satp, %0" : : "r" (SATP_SV39 << SATP_MODE_SHIFT |
		     asid << SATP_ASID_SHIFT | (uint64_t)tables[space] >> PAGE_SHIFT) : "memory");

	/* As Linux does where there are no ASIDs. */
	if (answer.nr_harts && !answer.asids)
		asm volatile("sfence.vma zero, %0" : : "r" (0UL) : "memory");
}

void leave(void)
{
	enter(2, 2);
}

void return_to_user(void)
{
	uint64_t thread;

	asm("mv %0, tp" : "=r" (thread));
	visit_user_mode((uint64_t)call_kernel + USER_ALIAS, thread);
}

void let_another_thread_return(void)
{
	visit_user_mode((uint64_t)call_kernel + USER_ALIAS, 1000);
}

void on_other_hart(void (*function)(void))
{
	__atomic_store_n(&request, function, __ATOMIC_RELEASE);
	while (__atomic_load_n(&request, __ATOMIC_ACQUIRE))
		;
}

static _Noreturn void serve(void)
{
	for (;;) {
		typeof(request) function = __atomic_load_n(&request, __ATOMIC_ACQUIRE);

		if (!function)
			continue;
		function();
		__atomic_store_n(&request, 0, __ATOMIC_RELEASE);
	}
}

struct counts counted(void)
{
	static struct counts before;
	struct counts since;

	set_mark(MARK_COUNTS, &answer);
	if (!answer.entries)
		add_counts(&answer.harts[0], &answer.harts[1]);
#define X(name) since.name = answer.harts[0].name - before.name; before.name += since.name;
	COUNTS(X)
#undef X
	return since;
}

static void start_hart_afresh(void)
{
	enter(1, 1);
	fence_everything();
}

void start_afresh(void)
{
	for (int space = 0; space < NR_SPACES; space++)
		for (uint64_t addr = 0; addr < RAM_START; addr += GIGA_SIZE)
			set_pte(slot_for(space, addr, GIGA_SIZE), 0, 0);
	nr_tables = NR_SPACES;
	start_hart_afresh();
	on_other_hart(start_hart_afresh);

	do
		set_mark(MARK_REPORT, &answer);
	while (*answer.report);
	counted();
}

_Noreturn void main(long hart)
{
	if (hart)
		serve();

	for (int space = 0; space < NR_SPACES; space++) {
		set_pte(slot_for(space, RAM_START, GIGA_SIZE), RAM_START, DATA | PTE_X | PTE_G);
		set_pte(slot_for(space, RAM_START + USER_ALIAS, GIGA_SIZE), RAM_START,
			READ_ONLY | PTE_X | PTE_U | PTE_G);
		set_pte(slot_for(space, DEVICES, GIGA_SIZE), 0, DATA | PTE_G);
	}
	start_afresh();

	if (answer.entries) {
		try_meter();
	} else {
		try_fences();
		try_uses();
	}
	__atomic_store_n((uint32_t *)(DEVICES + FINISHER), FINISHER_PASS, __ATOMIC_RELAXED);
	for (;;)
		;
}

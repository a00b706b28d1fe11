/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A guest of two harts with no kernel, for the plugin's own tests. It makes
 * experiments, and prints a line "NAME: RESULT" for each. The right results are in
 * tests/host/plugin.sh.
 */
#ifndef PLUGIN_BARE_H
#define PLUGIN_BARE_H

#include "../marks.h"
#include "../walk.h"

#define HUGE_SIZE	(PAGE_SIZE << TABLE_SHIFT)
#define GIGA_SIZE	(HUGE_SIZE << TABLE_SHIFT)
#define READ_ONLY	(PTE_V | PTE_A | PTE_R)
#define DATA		(READ_ONLY | PTE_W | PTE_D)

/* Memory that nothing else uses, 2 MiB of each. */
#define OLD_FRAME	(RAM_START + 4 * HUGE_SIZE)
#define NEW_FRAME	(RAM_START + 5 * HUGE_SIZE)

#define USER_ALIAS	GIGA_SIZE	/* user mode has the program this much higher */
#define NR_SPACES	3	/* each has its number as its ASID */

extern struct answer answer;

/* In start.S. An access that faults just returns. */
void load(uint64_t addr);
void store(uint64_t addr);
void interrupt(void);
void nap(void);
void count_down(uint64_t from);
void visit_user_mode(uint64_t where, uint64_t thread);
void call_kernel(void);

void print(const char *text);
void print_number(uint64_t number);

/* Empty address spaces and TLBs, with both harts in space 1. */
void start_afresh(void);
void enter(int space, uint64_t asid);
void leave(void);	/* for space 2 */

/* The slot that maps @size bytes at @addr. Tables above it are made as needed. */
uint64_t *slot_for(int space, uint64_t addr, uint64_t size);
void set_pte(uint64_t *slot, uint64_t target, uint64_t flags);
uint64_t new_table(void);

/* Go to user mode and back, as this hart's thread or as a stranger. */
void return_to_user(void);
void let_another_thread_return(void);

void on_other_hart(void (*function)(void));

/* Since the last call: the judge's of both harts, or the meter's of the first. */
struct counts counted(void);

static inline void fence_everything(void)
{
	asm volatile("sfence.vma" : : : "memory");
}

void try_fences(void);
void try_uses(void);
void try_meter(void);

#endif

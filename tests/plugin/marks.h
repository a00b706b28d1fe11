/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How a guest talks to the plugin. A mark is "slti x0, rs1, MARK_*", one of the
 * hints that the ISA leaves for custom use. rs1 points at a page, which the plugin
 * fills. Without the plugin the page stays as it was.
 */
#ifndef PLUGIN_MARKS_H
#define PLUGIN_MARKS_H

#include <stdint.h>

#define MARK_COUNTS	0x7b0
#define MARK_REPORT	0x7b1	/* also take the oldest report that is unread */
#define MARK_FORGET	0x7b2	/* also empty this hart's metered TLB */

#define MAX_HARTS	16
#define REPORT_SIZE	1024

/* Each is for one hart, since the plugin started. */
#define COUNTS(X)									\
	X(instructions)	/* in all modes; a block that traps counts in full */		\
	X(in_firmware)	/* those of them in machine mode, where a hart waits for others */ \
	X(module_atomics) /* and those that are a 64-bit AMO or sc, in a module */	\
	X(interrupts)	/* taken by the kernel or the firmware */			\
	X(fences)	/* sfence.vma and sinval.vma */					\
	X(accesses)	/* translated loads and stores, and a fetch for each block */	\
	X(misses)	/* the meter's */						\
	X(user_misses)	/* those of them in user mode */				\
	X(module_misses) /* and those on a page of a module */				\
	X(reports)	/* the judge's, as are the rest */				\
	X(in_flight)	/* uses of an old entry whose flush was not yet due */		\
	X(refaults)	/* accesses that could have faulted again, without Svvptc */	\
	X(evictions)	/* entries forgotten for want of room */

struct counts {
#define X(name) uint64_t name;
	COUNTS(X)
#undef X
};

static inline void add_counts(struct counts *sum, const struct counts *more)
{
#define X(name) sum->name += more->name;
	COUNTS(X)
#undef X
}

struct __attribute__((aligned(4096))) answer {
	uint32_t nr_harts;	/* 0 if there is no plugin */
	uint32_t this_hart;	/* Linux calls the hart that happened to boot CPU 0 */
	uint32_t entries;	/* of the meter's TLB; 0 for the judge */
	uint32_t asids;		/* whether the harts have any */
	struct counts harts[MAX_HARTS];
	char report[REPORT_SIZE];
};

#ifdef __riscv
/* The store has the kernel map the page. */
#define set_mark(mark, answer)								\
	asm volatile("sw zero, 0(%0)\n\tslti x0, %0, %1" : : "r" (answer), "i" (mark) : "memory")
#endif

#endif

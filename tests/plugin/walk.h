/* SPDX-License-Identifier: GPL-2.0-only */
/* The guest's memory, and the page tables in it: Sv39, Sv48 and Sv57. */
#ifndef PLUGIN_WALK_H
#define PLUGIN_WALK_H

#include <stdint.h>

#include "rules.h"

#define RAM_START	0x80000000UL	/* on QEMU's virt machine */

#define PAGE_SHIFT	12
#define PAGE_SIZE	(1UL << PAGE_SHIFT)
#define TABLE_SHIFT	9
#define MAX_LEVELS	5

#define ASID_MASK	0xffffUL
#define SATP_ASID_SHIFT	44
#define SATP_MODE_SHIFT	60
#define SATP_SV39	8UL

#define PTE_V		0x01UL
#define PTE_R		0x02UL
#define PTE_W		0x04UL
#define PTE_X		0x08UL
#define PTE_U		0x10UL
#define PTE_G		0x20UL
#define PTE_A		0x40UL
#define PTE_D		0x80UL
#define PTE_RWX		(PTE_R | PTE_W | PTE_X)
#define PTE_N		(1UL << 63)
#define PTE_PPN_SHIFT	10
#define PPN_MASK	((1UL << 44) - 1)

#define for_each_page_size(size) \
	for (unsigned long size = PAGE_SIZE; size < 1UL << 56; size <<= TABLE_SHIFT)

enum access { FETCH, LOAD, STORE, NR_ACCESSES };

/* One PTE that a walk has read. */
struct step {
	struct tag tag;
	uint64_t slot;		/* its physical address */
	uint64_t pte;
};

struct walk {
	int nr_tables;		/* the steps before the leaf, or before the fault */
	struct step steps[MAX_LEVELS];
};

extern uint64_t ram_size;

/* @path is the file that QEMU has for the guest's memory. */
void ram_map(const char *path);

/* Both take a physical address. Outside the RAM there is NULL, and no valid PTE. */
void *ram_at(uint64_t addr);
uint64_t read_pte(uint64_t slot);

static inline uint64_t satp_asid(uint64_t satp)
{
	return satp >> SATP_ASID_SHIFT & ASID_MASK;
}

static inline uint64_t satp_root(uint64_t satp)
{
	return (satp & PPN_MASK) << PAGE_SHIFT;
}

static inline bool satp_translates(uint64_t satp)
{
	return satp >> SATP_MODE_SHIFT;
}

/* Linux keeps its modules in the 2 GiB below its own text. */
static inline bool is_in_module(uint64_t addr)
{
	return addr - 0xffffffff00000000 < 0x80000000;
}

static inline bool tag_matches(const struct tag *tag, uint64_t satp, uint64_t addr)
{
	return addr - tag->start < tag->size && (tag->global || tag->asid == satp_asid(satp));
}

/* Returns the leaf, which is in @walk, or NULL if nothing is mapped at @addr. */
const struct step *walk_tables(struct walk *walk, uint64_t satp, uint64_t addr);

/* The physical address of @addr. */
uint64_t leaf_translate(const struct step *leaf, uint64_t addr);

/* Without another look at the tables. SUM is taken to be set, and MXR to be clear. */
bool leaf_permits(const struct step *leaf, enum access access, bool user);

/* Whether @cached needs no flush, now that its slot holds @pte. Linux ages pages without one. */
bool step_holds(const struct step *cached, uint64_t pte);

#endif

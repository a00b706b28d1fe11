// SPDX-License-Identifier: GPL-2.0-only

#include <endian.h>
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "walk.h"

#define NAPOT_SIZE	(16 * PAGE_SIZE)

static char *ram;
uint64_t ram_size;

void ram_map(const char *path)
{
	int file = open(path, O_RDWR);

	if (file < 0)
		err(EXIT_FAILURE, "%s", path);
	ram_size = lseek(file, 0, SEEK_END);
	ram = mmap(NULL, ram_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
	if (ram == MAP_FAILED)
		err(EXIT_FAILURE, "%s", path);
	close(file);
}

void *ram_at(uint64_t addr)
{
	return addr - RAM_START < ram_size ? ram + (addr - RAM_START) : NULL;
}

uint64_t read_pte(uint64_t slot)
{
	const uint64_t *pte = ram_at(slot);

	return pte ? le64toh(__atomic_load_n(pte, __ATOMIC_ACQUIRE)) : 0;
}

static uint64_t pte_target(uint64_t pte)
{
	return (pte >> PTE_PPN_SHIFT & PPN_MASK) << PAGE_SHIFT;
}

const struct step *walk_tables(struct walk *walk, uint64_t satp, uint64_t addr)
{
	int levels = (int)((satp >> SATP_MODE_SHIFT) - SATP_SV39) + 3;
	int shift = PAGE_SHIFT + (levels - 1) * TABLE_SHIFT;
	int64_t beyond = (int64_t)addr >> (shift + TABLE_SHIFT - 1);
	uint64_t table = satp_root(satp);
	bool global = false;

	walk->nr_tables = 0;
	if (beyond && ~beyond)
		return NULL;

	for (;; shift -= TABLE_SHIFT, walk->nr_tables++) {
		struct step *step = &walk->steps[walk->nr_tables];

		step->slot = table + (addr >> shift) % (1 << TABLE_SHIFT) * sizeof(step->pte);
		step->pte = read_pte(step->slot);
		global |= step->pte & PTE_G;
		step->tag = (struct tag) {
			.start = addr >> shift << shift, .size = 1UL << shift,
			.asid = satp_asid(satp), .global = global, .leaf = step->pte & PTE_RWX,
		};
		if (!(step->pte & PTE_V))
			return NULL;
		if (step->tag.leaf)
			return step;
		if (shift == PAGE_SHIFT)
			return NULL;
		table = pte_target(step->pte);
	}
}

uint64_t leaf_translate(const struct step *leaf, uint64_t addr)
{
	uint64_t size = leaf->pte & PTE_N ? NAPOT_SIZE : leaf->tag.size;

	return (pte_target(leaf->pte) & -size) + (addr & (size - 1));
}

bool leaf_permits(const struct step *leaf, enum access access, bool user)
{
	static const uint64_t needs[] = {
		[FETCH] = PTE_V | PTE_X, [LOAD] = PTE_V | PTE_R, [STORE] = PTE_V | PTE_W | PTE_D,
	};

	if (leaf->pte & PTE_U ? !user && access == FETCH : user)
		return false;
	return (leaf->pte & needs[access]) == needs[access];
}

bool step_holds(const struct step *cached, uint64_t pte)
{
	uint64_t same = PTE_V | PTE_U | PTE_N | PPN_MASK << PTE_PPN_SHIFT;
	uint64_t kept = PTE_RWX | (cached->pte & PTE_W ? PTE_D : 0);

	if (!cached->tag.leaf)
		same |= PTE_RWX;
	return !((cached->pte ^ pte) & same) && !(cached->pte & ~pte & kept);
}

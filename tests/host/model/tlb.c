// SPDX-License-Identifier: GPL-2.0-only
/*
 * The TLB keeps leaf and non-leaf entries, fills at any time from the tables in
 * satp, and drops nothing unless a fence covers it. An entry of a NAPOT page
 * answers only to its own address, so it is a small page here. There is no
 * Svvptc: that a page is not mapped is cached too.
 *
 * A hart that could use a stale entry is taken to have used it.
 */

#include "../../plugin/rules.h"
#include "base/machine.h"
#include "model.h"

#define CAPACITY	160	/* a full TLB stops filling; it evicts nothing */

struct entry {
	unsigned long addr, asid;	/* X0 for a global entry */
	int level;
	const struct table *root;
	const struct mapping *path[LEVELS];	/* the entries that the walk went through */
	bool invalid;			/* it says that nothing is mapped there */
	bool doomed;			/* by a sinval.vma whose bracket is still open */
};

static struct tlb {
	struct entry entries[CAPACITY];
	int count;
	bool bracket_open;
} tlbs[nr_cpu_ids];

#define for_each_entry(entry, tlb) \
	for (struct entry *entry = (tlb)->entries; entry < (tlb)->entries + (tlb)->count; entry++)

static bool is_leaf(const struct entry *entry)
{
	return entry->invalid || !entry->path[entry->level]->table;
}

static unsigned long asid_of(const struct space *space)
{
	return space == &kernel_space ? X0 : space->mm.context.id & SATP_ASID_MASK;
}

/* A few slots of each table get all the traffic: both ends, and around the usual threshold. */
unsigned int hot_index(int level)
{
	static const unsigned int pages[] = { 0, 1, 2, 3, 7, 8, 15, 16, 17, 31, 63, 64, 510, 511 };

	if (focus)
		return level == LEVELS - 1 ? 0 : random_below(2);
	return level ? random_below(level == 1 ? 3 : 2) : pages[random_below(ARRAY_SIZE(pages))];
}

static bool is_stale(const struct entry *entry)
{
	for (int level = entry->level; level < LEVELS; level++)
		if (entry->path[level]->retired)
			return true;
	return false;
}

static const char *kind_of(const struct folio *folio)
{
	return folio->anon ? "anonymous memory" : folio->swapbacked ? "shmem" : "a file";
}

static void check_entry(unsigned int hart, const struct entry *entry)
{
	const struct space *space = entry->asid == X0 ? &kernel_space : harts[hart].satp;

	if (entry->invalid || entry->asid != asid_of(space))
		return;
	/* A leaf does no harm until an instruction uses it. */
	if (is_leaf(entry) && (space == &kernel_space ? harts[hart].in_eqs :
							harts[hart].uses != space))
		return;

	if (entry->root == space->root && entry->path[entry->level]->superseded)
		fail("stale data: hart %u can read the old copy of %s at %#lx, with %s", hart,
		     kind_of(&entry->path[entry->level]->folio), entry->addr, describe_setup());

	/* Without ASIDs a hart that parks has another's entries until it has fenced. */
	if ((entry->root != space->root && space != &boot_space) || is_stale(entry))
		fail("stale translation: hart %u can use %s %s entry for %#lx, level %d, with %s",
		     hart, entry->root != space->root ? "another's" : "an old",
		     is_leaf(entry) ? "leaf" : "non-leaf", entry->addr, entry->level,
		     describe_setup());
}

void tlb_check(unsigned int hart)
{
	if (!cpumask_test_cpu(hart, cpu_online_mask))
		return;
	for_each_entry(entry, &tlbs[hart])
		check_entry(hart, entry);
}

/* This hart has just put @asid into satp, and has yet to flush for a rollover. */
void tlb_check_tables(unsigned long asid)
{
	for_each_entry(entry, &tlbs[this_hart])
		if (entry->asid == asid && !is_leaf(entry) && is_stale(entry))
			fail("stale table: hart %u can walk one after a rollover, with %s",
			     this_hart, describe_setup());
}

/* A fault has mapped these pages, and this hart is not to fault on them again. */
void tlb_check_fault(unsigned long start, unsigned long end)
{
	for_each_entry(entry, &tlbs[this_hart])
		if (entry->invalid && entry->asid == asid_of(me->satp) &&
		    entry->root == me->satp->root && entry->addr >= start && entry->addr < end)
			fail("spurious fault: hart %u has %#lx as unmapped, with %s", this_hart,
			     entry->addr, describe_setup());
}

static struct entry *look_up(struct tlb *tlb, const struct entry *key)
{
	for_each_entry(entry, tlb)
		if (entry->addr == key->addr && entry->level == key->level &&
		    entry->asid == key->asid)
			return entry;
	return NULL;
}

/* One walk. It trusts what is cached, and sees no store that is still in a buffer. */
void tlb_speculate(unsigned int hart)
{
	const struct space *space = one_in(focus == ON_KERNEL ? 2 : 5) ? &kernel_space :
									 harts[hart].satp;
	struct entry walk = { .asid = asid_of(space), .root = space->root };
	const struct table *table = space->root;
	struct tlb *tlb = &tlbs[hart];

	if (!cpumask_test_cpu(hart, cpu_online_mask))
		return;
	walk.addr = space == &kernel_space ? KERNEL_BASE : 0;

	for (walk.level = LEVELS - 1; table && tlb->count < CAPACITY; walk.level--) {
		unsigned int index = hot_index(walk.level);
		const struct entry *cached;

		walk.addr += index * level_size(walk.level);
		cached = look_up(tlb, &walk);
		if (cached && cached->invalid)
			return;
		if (cached) {
			walk = *cached;
		} else {
			walk.path[walk.level] = table->entries[index];
			walk.invalid = !walk.path[walk.level];
			/* Seldom, or it would keep the harts from caching what can go stale. */
			if (walk.invalid && (walk.level || space == &kernel_space || !one_in(8)))
				return;
			tlb->entries[tlb->count++] = walk;
			totals->invalid_fills += walk.invalid;
			if (walk.invalid)
				return;
			totals->fills++;
			check_entry(hart, &walk);
		}
		table = walk.path[walk.level]->table;
	}
}

static bool covers(const struct entry *entry, unsigned long addr, unsigned long asid)
{
	struct fence fence = { addr != X0, asid != X0, addr, asid };
	struct tag tag = {
		.start = entry->addr, .size = level_size(entry->level), .asid = entry->asid,
		.global = entry->asid == X0, .leaf = is_leaf(entry),
	};

	return fence_covers(&fence, &tag);
}

static void doom(struct tlb *tlb, unsigned long addr, unsigned long asid)
{
	if (asid != X0 && asid > SATP_ASID_MASK)
		fail("a fence with reserved bits in its ASID, with %s", describe_setup());
	for_each_entry(entry, tlb)
		entry->doomed |= covers(entry, addr, asid);
}

static void drop_doomed(struct tlb *tlb)
{
	for (int i = tlb->count; i--;)
		if (tlb->entries[i].doomed)
			tlb->entries[i] = tlb->entries[--tlb->count];
}

/* For the firmware and the stock kernel, which are taken to be right. */
void tlb_fence(unsigned int hart, unsigned long addr, unsigned long asid)
{
	doom(&tlbs[hart], addr, asid);
	drop_doomed(&tlbs[hart]);
}

static void check_errata(unsigned long addr, unsigned long asid)
{
	if ((addr != X0 && !rvtlb_flushes_by_address(&rvtlb_machine)) ||
	    (asid != X0 && (rvtlb_machine.cip_1200 || !rvtlb_machine.asid_bits)))
		fail("a fence that is not known to be safe, with %s", describe_setup());
}

void sfence_vma(unsigned long addr, unsigned long asid)
{
	check_errata(addr, asid);
	drain(this_hart);
	tlb_fence(this_hart, addr, asid);
}

void sfence_w_inval(void)
{
	if (!rvtlb_machine.svinval)
		fail("an illegal instruction, with %s", describe_setup());
	drain(this_hart);
	tlbs[this_hart].bracket_open = true;
}

/* Without the first bracket it may take effect before the stores, which is as good as never. */
void sinval_vma(unsigned long addr, unsigned long asid)
{
	check_errata(addr, asid);
	totals->sinvals++;
	if (tlbs[this_hart].bracket_open)
		doom(&tlbs[this_hart], addr, asid);
}

void sfence_inval_ir(void)
{
	tlbs[this_hart].bracket_open = false;
	drop_doomed(&tlbs[this_hart]);
}

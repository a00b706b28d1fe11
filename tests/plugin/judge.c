// SPDX-License-Identifier: GPL-2.0-only
/*
 * A hart caches what it uses. A store to a page table marks, in every hart, the
 * entries that it makes old. QEMU goes on with its own TLB, so the guest is not
 * harmed by what we find.
 *
 * An old leaf is reported when an instruction uses it, to another effect than the
 * tables would give. An old non-leaf entry needs no instruction: a hart may follow it
 * at any time, and may have cached it without ever using it.
 */

#include <pthread.h>

#include "judge.h"
#include "report.h"

#define NR_SHORTCUTS	512

/* We hear of an access after it was made, and an atomic instruction makes two. */
#define UNHEARD_ACCESSES	2

/* A page whose entry was found good, so that most accesses take no lock. */
struct shortcut {
	uint64_t page, frame, generation;
};

static struct tlb {
	pthread_mutex_t lock;
	uint64_t satp;
	uint64_t generation;	/* of the shortcuts that still hold */
	bool check_tables;	/* it may have an old non-leaf entry for the ASID in satp */
	struct shortcut shortcuts[2][NR_ACCESSES][NR_SHORTCUTS];	/* kernel and user */
	struct entries entries;
} tlbs[MAX_HARTS];

/* Each non-leaf entry that any hart has walked, until it changes. Its root is its ASID. */
static struct entries linked;
static pthread_mutex_t linked_lock;	/* taken after a TLB's */

struct use {
	uint64_t addr;
	enum access access;
	bool user, faulted;
	uint64_t pc;		/* unless @faulted, only its offset in the page */
};

static void forget_shortcuts(struct tlb *tlb)
{
	__atomic_store_n(&tlb->generation, tlb->generation + 1, __ATOMIC_RELAXED);
}

static bool is_of_other_tables(const struct tlb *tlb, const struct entry *entry)
{
	return !entry->step.tag.global && entry->root != satp_root(tlb->satp);
}

static bool is_old(const struct tlb *tlb, const struct entry *entry)
{
	return entry->change.time || is_of_other_tables(tlb, entry);
}

static bool is_overdue(const struct tlb *tlb, const struct entry *entry)
{
	const struct step *step = &entry->step;
	uint64_t frame = step->tag.leaf ? leaf_translate(step, step->tag.start) : 0;

	return is_of_other_tables(tlb, entry) ||
	       (entry->change.time && change_is_due(&entry->change, frame));
}

/* @now is what the tables hold for @addr, which the old @entry of @tlb translates. */
static void note_replacement(const struct tlb *tlb, struct entry *entry, const struct step *now,
			     uint64_t addr)
{
	if (entry->replacement || entry->discarded || !(now->pte & PTE_V) ||
	    leaf_translate(now, addr) == leaf_translate(&entry->step, addr))
		return;
	entry->replacement = now->pte;
	entry->replaced_at = __atomic_load_n(&harts[tlb - tlbs].counts.accesses, __ATOMIC_RELAXED);
}

/* Whether the access that is being judged surely began after another frame was mapped. */
static bool follows_replacement(const struct hart *hart, const struct entry *entry)
{
	return entry->replacement && hart->counts.accesses > entry->replaced_at + UNHEARD_ACCESSES;
}

/* Returns whether it is new. A store that came before it was in the set has not marked it. */
static bool cache(struct entries *set, const struct step *step, uint64_t root)
{
	struct entry *entry;

	if (entries_find(set, &step->tag))
		return false;
	entry = entries_add(set, step, root);
	if (!step_holds(step, read_pte(step->slot)))
		entries_drop(set, entry);
	return true;
}

static void cache_table(struct hart *hart, struct step step)
{
	struct tlb *tlb = &tlbs[hart->id];
	uint64_t root = satp_root(tlb->satp);
	struct entry *before;

	if (!cache(&tlb->entries, &step, root))
		return;
	step.tag.asid = root;
	pthread_mutex_lock(&linked_lock);
	before = entries_find(&linked, &step.tag);
	if (before)
		entries_drop(&linked, before);
	cache(&linked, &step, root);
	hart->counts.evictions += linked.evictions;
	linked.evictions = 0;
	pthread_mutex_unlock(&linked_lock);
}

static void fill(struct hart *hart, const struct use *use, const struct walk *walk,
		 const struct step *leaf)
{
	struct tlb *tlb = &tlbs[hart->id];
	struct step nothing = {
		.tag = { use->addr & -PAGE_SIZE, PAGE_SIZE, satp_asid(tlb->satp), .leaf = true },
	};

	for (int i = 0; i < walk->nr_tables; i++)
		cache_table(hart, walk->steps[i]);
	if (leaf || use->faulted)
		cache(&tlb->entries, leaf ?: &nothing, satp_root(tlb->satp));

	if (tlb->entries.evictions)
		forget_shortcuts(tlb);
	hart->counts.evictions += tlb->entries.evictions;
	tlb->entries.evictions = 0;
}

/* Returns whether the entry stays. @leaf is what the tables say now. */
static bool judge_entry(struct hart *hart, const struct use *use, struct entry *entry,
			const struct step *leaf)
{
	static const char * const names[] = {
		[FETCH] = "fetch", [LOAD] = "load", [STORE] = "store",
	};
	bool permitted = leaf && leaf_permits(leaf, use->access, use->user), overdue;

	/* The hart would fault for nothing, or walk again, and then be rid of the entry. */
	if (!leaf_permits(&entry->step, use->access, use->user)) {
		hart->counts.refaults += permitted && !use->faulted && !entry->step.pte;
		return !permitted;
	}
	if (permitted && leaf_translate(leaf, use->addr) == leaf_translate(&entry->step, use->addr))
		return true;

	/* No store to the entry's own slot tells of a frame that is mapped by another table. */
	if (leaf)
		note_replacement(&tlbs[hart->id], entry, leaf, use->addr);
	overdue = is_overdue(&tlbs[hart->id], entry);
	if (!overdue && !follows_replacement(hart, entry)) {
		hart->counts.in_flight++;
		return true;
	}
	report_entry(hart, names[use->access], use->addr,
		     use->faulted ? use->pc : hart_pc(hart, use->pc), entry, overdue);
	return false;
}

/* Returns the page that the tables give, or 0. */
static uint64_t judge_use(struct hart *hart, const struct use *use, struct shortcut *shortcut)
{
	struct tlb *tlb = &tlbs[hart->id];
	uint64_t page = use->addr & -PAGE_SIZE;
	const struct step *leaf;
	struct entry *entry;
	struct walk walk;

	entry = entries_look_up(&tlb->entries, tlb->satp, page);
	if (shortcut && entry && !is_old(tlb, entry) &&
	    leaf_permits(&entry->step, use->access, use->user)) {
		*shortcut = (struct shortcut) {
			page, leaf_translate(&entry->step, page), tlb->generation
		};
		return shortcut->frame;
	}

	leaf = walk_tables(&walk, tlb->satp, page);
	if (entry && !judge_entry(hart, use, entry, leaf)) {
		entries_drop(&tlb->entries, entry);
		forget_shortcuts(tlb);
		entry = NULL;
	}
	if (!entry)
		fill(hart, use, &walk, leaf);
	return leaf ? leaf_translate(leaf, page) : 0;
}

static __attribute__((noinline)) uint64_t lock_and_judge(struct hart *hart, struct use use,
							 struct shortcut *shortcut)
{
	uint64_t frame;

	pthread_mutex_lock(&tlbs[hart->id].lock);
	frame = judge_use(hart, &use, shortcut);
	pthread_mutex_unlock(&tlbs[hart->id].lock);
	return frame;
}

static inline uint64_t translate(struct hart *hart, uint64_t addr, enum access access, bool user,
				 unsigned int offset)
{
	struct tlb *tlb = &tlbs[hart->id];
	struct shortcut *shortcut = &tlb->shortcuts[user][access][addr / PAGE_SIZE % NR_SHORTCUTS];

	if (shortcut->page == (addr & -PAGE_SIZE) &&
	    shortcut->generation == __atomic_load_n(&tlb->generation, __ATOMIC_RELAXED))
		return shortcut->frame;
	return lock_and_judge(hart, (struct use) { addr, access, user, .pc = offset }, shortcut);
}

void judge_access(struct hart *hart, uint64_t addr, enum access access, bool user,
		  unsigned int offset)
{
	translate(hart, addr, access, user, offset);
}

void judge_fault(struct hart *hart, uint64_t addr, enum access access, bool user, uint64_t pc)
{
	lock_and_judge(hart, (struct use) { addr, access, user, true, pc }, NULL);
}

static void cut_off_leaves(struct tlb *tlb, const struct entry *table, bool global)
{
	const struct tag *above = &table->step.tag;
	struct tag leaves = { .asid = above->asid, .global = global, .leaf = true };

	for_each_in(entry, entries_by_asid(&tlb->entries, &leaves), BY_ASID) {
		const struct tag *tag = &entry->step.tag;

		if ((!global && tag->asid != above->asid) ||
		    tag->start - above->start >= above->size)
			continue;
		if (!entry->change.time)
			entry->change = table->change;
		entry->cut_off = entry->change.time == table->change.time;
	}
}

static void mark_leaf(const struct tlb *tlb, struct entry *entry, uint64_t pte,
		      const struct change *change)
{
	struct step now = { .tag = entry->step.tag, .pte = pte };

	entry->discarded |= change->discards;
	if (pte & PTE_RWX)
		note_replacement(tlb, entry, &now, now.tag.start);
}

/* The first change counts, unless the PTE is put back: Linux clears one in order to alter it. */
static void mark_old(struct tlb *tlb, uint64_t slot, const struct change *change)
{
	uint64_t pte;

	/* Under the lock, or the hart could have cached a newer one, which it has made dirty. */
	pthread_mutex_lock(&tlb->lock);
	pte = read_pte(slot);
	for_each_in(entry, entries_by_slot(&tlb->entries, slot), BY_SLOT) {
		if (entry->step.slot != slot || entry->cut_off)
			continue;
		if (step_holds(&entry->step, pte)) {
			entry->change.time = 0;
			entry->replacement = 0;
			entry->discarded = false;
			continue;
		}
		if (entry->step.tag.leaf)
			mark_leaf(tlb, entry, pte, change);
		if (!entry->change.time) {
			entry->change = *change;
			forget_shortcuts(tlb);
			if (entry->step.tag.leaf)
				continue;
			cut_off_leaves(tlb, entry, entry->step.tag.global);
			__atomic_store_n(&tlb->check_tables, true, __ATOMIC_RELAXED);
		}
	}
	pthread_mutex_unlock(&tlb->lock);
}

static bool take_unlinked(uint64_t slot, uint64_t pte, struct entry *table)
{
	bool found = false;

	pthread_mutex_lock(&linked_lock);
	for_each_in(entry, entries_by_slot(&linked, slot), BY_SLOT) {
		found = entry->step.slot == slot && !step_holds(&entry->step, pte);
		if (found) {
			*table = *entry;
			entries_drop(&linked, entry);
			break;
		}
	}
	pthread_mutex_unlock(&linked_lock);
	return found;
}

/* Not if a table above it has gone, or has moved to other addresses. */
static bool leads_to(uint64_t satp, const struct step *step)
{
	struct walk walk = { };

	walk_tables(&walk, satp, step->tag.start);
	for (int i = 0; i <= walk.nr_tables; i++)
		if (walk.steps[i].slot == step->slot)
			return true;
	return false;
}

/* A hart that has these tables in satp may have walked this one a moment ago. */
static void speculate(struct tlb *tlb, struct entry *table)
{
	pthread_mutex_lock(&tlb->lock);
	table->step.tag.asid = satp_asid(tlb->satp);
	if (satp_root(tlb->satp) == table->root && leads_to(tlb->satp, &table->step) &&
	    !entries_find(&tlb->entries, &table->step.tag))
		entries_add(&tlb->entries, &table->step, table->root);
	pthread_mutex_unlock(&tlb->lock);
}

static __attribute__((noinline)) void change_pte(struct hart *hart, uint64_t slot,
						 unsigned int offset)
{
	struct change change = change_made(hart, offset);
	uint64_t pte = read_pte(slot);
	struct entry table;

	while (take_unlinked(slot, pte, &table))
		for (unsigned int id = 0; id < nr_harts; id++)
			speculate(&tlbs[id], &table);
	for (unsigned int id = 0; id < nr_harts; id++)
		mark_old(&tlbs[id], slot, &change);
}

void judge_wide_store(struct hart *hart, uint64_t addr, unsigned int offset)
{
	uint64_t frame = translate(hart, addr, STORE, false, offset);

	if (frame && !(addr % PAGE_SIZE))
		frame_is_overwritten(hart, frame);
	if (is_page_table(frame))
		change_pte(hart, frame + (addr % PAGE_SIZE & -sizeof(uint64_t)), offset);
}

/* An entry from another root counts as one of the tables in satp, if they have the same. */
static bool adopt(struct hart *hart, struct entry *entry)
{
	struct tlb *tlb = &tlbs[hart->id];
	struct walk walk;

	walk_tables(&walk, tlb->satp, entry->step.tag.start);
	for (struct step *step = walk.steps; step < walk.steps + walk.nr_tables; step++) {
		if (step->tag.size == entry->step.tag.size && step_holds(&entry->step, step->pte)) {
			entries_drop(&tlb->entries, entry);
			cache_table(hart, *step);
			return true;
		}
	}
	return false;
}

/* Returns whether an old one is left, whose flush is in flight. */
static bool judge_tables_like(struct hart *hart, const struct tag *like, uint64_t pc)
{
	struct tlb *tlb = &tlbs[hart->id];
	bool left = false;

	for_each_in(entry, entries_by_asid(&tlb->entries, like), BY_ASID) {
		const struct tag *tag = &entry->step.tag;

		if (!tag_matches(tag, tlb->satp, tag->start) || !is_old(tlb, entry))
			continue;
		if (!entry->change.time && adopt(hart, entry))
			continue;
		if (is_overdue(tlb, entry)) {
			report_entry(hart, "table", tag->start, pc, entry, true);
			entries_drop(&tlb->entries, entry);
		} else {
			left = true;
		}
	}
	return left;
}

void judge_tables(struct hart *hart, uint64_t pc)
{
	struct tlb *tlb = &tlbs[hart->id];
	bool left;

	if (!__atomic_load_n(&tlb->check_tables, __ATOMIC_RELAXED))
		return;
	pthread_mutex_lock(&tlb->lock);
	left = judge_tables_like(hart, &(struct tag) { .asid = satp_asid(tlb->satp) }, pc);
	left |= judge_tables_like(hart, &(struct tag) { .global = true }, pc);
	tlb->check_tables = left;
	pthread_mutex_unlock(&tlb->lock);
}

void judge_satp(struct hart *hart)
{
	struct tlb *tlb = &tlbs[hart->id];

	pthread_mutex_lock(&tlb->lock);
	tlb->satp = hart->satp;
	tlb->check_tables = true;
	forget_shortcuts(tlb);
	pthread_mutex_unlock(&tlb->lock);
}

void judge_sfence(struct hart *hart, const struct fence *fence)
{
	struct tlb *tlb = &tlbs[hart->id];

	pthread_mutex_lock(&tlb->lock);
	entries_covered(&tlb->entries, fence, entries_drop);
	forget_shortcuts(tlb);
	pthread_mutex_unlock(&tlb->lock);
}

/* It may take effect before a store that sfence.w.inval has not followed: as good as never. */
static void doom(struct entries *set, struct entry *entry)
{
	entry->doomed |= entry->change.time <= set->ordered;
}

void judge_sinval(struct hart *hart, const struct fence *fence)
{
	struct tlb *tlb = &tlbs[hart->id];

	pthread_mutex_lock(&tlb->lock);
	entries_covered(&tlb->entries, fence, doom);
	pthread_mutex_unlock(&tlb->lock);
}

void judge_open_bracket(struct hart *hart)
{
	tlbs[hart->id].entries.ordered = last_change();
}

void judge_close_bracket(struct hart *hart)
{
	struct tlb *tlb = &tlbs[hart->id];

	pthread_mutex_lock(&tlb->lock);
	for_each_in(entry, &tlb->entries.all, ALL)
		if (entry->doomed)
			entries_drop(&tlb->entries, entry);
	forget_shortcuts(tlb);
	pthread_mutex_unlock(&tlb->lock);
}

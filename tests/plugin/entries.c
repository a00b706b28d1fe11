// SPDX-License-Identifier: GPL-2.0-only

#include <err.h>
#include <stdlib.h>

#include "entries.h"

/* For each page of the RAM, how many entries were read from it. */
static unsigned int *readers;

void entries_init(void)
{
	readers = calloc(ram_size / PAGE_SIZE + 1, sizeof(*readers));
	if (!readers)
		err(EXIT_FAILURE, "the TLB plugin");
}

bool is_page_table(uint64_t addr)
{
	return addr - RAM_START < ram_size &&
	       __atomic_load_n(&readers[(addr - RAM_START) / PAGE_SIZE], __ATOMIC_RELAXED);
}

static void count_reader(const struct entry *entry, int more)
{
	if (entry->step.slot)
		__atomic_add_fetch(&readers[(entry->step.slot - RAM_START) / PAGE_SIZE], more,
				   __ATOMIC_SEQ_CST);
}

static unsigned int hash(uint64_t value)
{
	return (value * 0x9e3779b97f4a7c15 >> 40) % NR_BUCKETS;
}

/* A fence may ask for the leaves at an address in any ASID, but never for such a table. */
static struct bucket *by_address(struct entries *set, const struct tag *tag)
{
	uint64_t asid = tag->leaf || tag->global ? 0 : tag->asid;

	return &set->by_address[hash((tag->start + tag->size / 2) / (PAGE_SIZE / 2) ^ asid << 20)];
}

static struct bucket *leaves_at(struct entries *set, uint64_t addr, uint64_t size)
{
	return by_address(set, &(struct tag) { .start = addr & -size, .size = size, .leaf = true });
}

struct bucket *entries_by_slot(struct entries *set, uint64_t slot)
{
	return &set->by_slot[hash(slot)];
}

struct bucket *entries_by_asid(struct entries *set, const struct tag *like)
{
	return like->global ? &set->global[like->leaf] :
			      &set->by_asid[like->leaf][hash(like->asid)];
}

void entries_drop(struct entries *set, struct entry *entry)
{
	count_reader(entry, -1);
	for (int index = 0; index < NR_INDEXES; index++)
		LIST_REMOVE(entry, links[index]);
	LIST_INSERT_HEAD(&set->unused, entry, links[ALL]);
}

static struct entry *take_unused(struct entries *set)
{
	struct entry *entry;

	if (LIST_EMPTY(&set->unused)) {
		if (set->used < MAX_ENTRIES)
			return &set->pool[set->used++];
		entries_drop(set, &set->pool[set->next_victim++ % MAX_ENTRIES]);
		set->evictions++;
	}
	entry = LIST_FIRST(&set->unused);
	LIST_REMOVE(entry, links[ALL]);
	return entry;
}

struct entry *entries_add(struct entries *set, const struct step *step, uint64_t root)
{
	struct bucket *buckets[NR_INDEXES] = {
		[BY_ADDRESS] = by_address(set, &step->tag),
		[BY_SLOT] = entries_by_slot(set, step->slot),
		[BY_ASID] = entries_by_asid(set, &step->tag),
		[ALL] = &set->all,
	};
	struct entry *entry = take_unused(set);

	*entry = (struct entry) { .step = *step, .root = root };
	for (int index = 0; index < NR_INDEXES; index++)
		LIST_INSERT_HEAD(buckets[index], entry, links[index]);
	count_reader(entry, 1);
	return entry;
}

struct entry *entries_find(struct entries *set, const struct tag *tag)
{
	for_each_in(entry, by_address(set, tag), BY_ADDRESS) {
		const struct tag *its = &entry->step.tag;

		if (its->start == tag->start && its->size == tag->size && its->leaf == tag->leaf &&
		    its->global == tag->global && (its->global || its->asid == tag->asid))
			return entry;
	}
	return NULL;
}

struct entry *entries_look_up(struct entries *set, uint64_t satp, uint64_t addr)
{
	for_each_page_size(size) {
		for_each_in(entry, leaves_at(set, addr, size), BY_ADDRESS) {
			const struct tag *tag = &entry->step.tag;

			if (tag->leaf && tag->size == size && tag_matches(tag, satp, addr))
				return entry;
		}
	}
	return NULL;
}

void entries_covered(struct entries *set, const struct fence *fence,
		     void (*act)(struct entries *set, struct entry *entry))
{
	struct bucket *buckets[MAX_LEVELS];
	enum index index = fence->by_address ? BY_ADDRESS : fence->by_asid ? BY_ASID : ALL;
	int count = 0;

	if (index == BY_ADDRESS) {
		for_each_page_size(size)
			buckets[count++] = leaves_at(set, fence->addr, size);
	} else if (index == BY_ASID) {
		buckets[count++] = &set->by_asid[false][hash(fence->asid)];
		buckets[count++] = &set->by_asid[true][hash(fence->asid)];
	} else {
		buckets[count++] = &set->all;
	}

	while (count--)
		for_each_in(entry, buckets[count], index)
			if (fence_covers(fence, &entry->step.tag))
				act(set, entry);
}

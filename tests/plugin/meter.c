// SPDX-License-Identifier: GPL-2.0-only

#include <string.h>

#include "meter.h"
#include "walk.h"

/* Each set has its most recent entry first, and its empty ways, of size 0, last. */
static struct tag tlbs[MAX_HARTS][MAX_METERED];
static unsigned int nr_sets, nr_ways;

void meter_init(unsigned int entries, unsigned int ways)
{
	nr_sets = entries / ways;
	nr_ways = ways;
}

static struct tag *set_for(const struct hart *hart, uint64_t addr, uint64_t size)
{
	return &tlbs[hart->id][(addr >> __builtin_ctzl(size) & (nr_sets - 1)) * nr_ways];
}

static void put_first(struct tag *set, unsigned int way, struct tag tag)
{
	memmove(set + 1, set, way * sizeof(*set));
	*set = tag;
}

void meter_access(struct hart *hart, uint64_t addr, bool user)
{
	const struct step *leaf;
	struct walk walk;

	for_each_page_size(size) {
		struct tag *set = set_for(hart, addr, size);

		for (unsigned int way = 0; way < nr_ways && set[way].size; way++) {
			if (!tag_matches(&set[way], hart->satp, addr))
				continue;
			if (way)
				put_first(set, way, set[way]);
			return;
		}
	}

	hart->counts.misses++;
	hart->counts.user_misses += user;
	hart->counts.module_misses += is_in_module(addr);
	leaf = walk_tables(&walk, hart->satp, addr);
	if (leaf)
		put_first(set_for(hart, addr, leaf->tag.size), nr_ways - 1, leaf->tag);
}

static void fence_set(struct tag *set, const struct fence *fence)
{
	unsigned int kept = 0;

	for (unsigned int way = 0; way < nr_ways; way++)
		if (!fence_covers(fence, &set[way]))
			set[kept++] = set[way];
	memset(set + kept, 0, (nr_ways - kept) * sizeof(*set));
}

void meter_fence(struct hart *hart, const struct fence *fence)
{
	if (fence->by_address) {
		for_each_page_size(size)
			fence_set(set_for(hart, fence->addr, size), fence);
	} else {
		for (uint64_t set = 0; set < nr_sets; set++)
			fence_set(set_for(hart, set, 1), fence);
	}
}

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A set of cached PTEs, in a fixed amount of memory. Finding one, or those that a
 * fence or a store is about, takes no longer as the set grows. The caller locks.
 */
#ifndef PLUGIN_ENTRIES_H
#define PLUGIN_ENTRIES_H

#include <sys/queue.h>

#include "due.h"
#include "walk.h"

#define MAX_ENTRIES	32768
#define NR_BUCKETS	8192

enum index { BY_ADDRESS, BY_SLOT, BY_ASID, ALL, NR_INDEXES };

struct entry {
	struct step step;	/* with a PTE and a slot of 0, it says that nothing is mapped */
	uint64_t root;		/* of the tables that it came from */
	struct change change;	/* that made it old, unless its time is 0 */
	bool cut_off;		/* that was to a table above it */
	bool discarded;		/* the program has asked for its page to go */
	uint64_t replacement;	/* a PTE that has since mapped another frame there, or 0 */
	uint64_t replaced_at;	/* the hart's count of accesses by then */
	bool doomed;		/* by a sinval.vma whose bracket is still open */

	LIST_ENTRY(entry) links[NR_INDEXES];
};

LIST_HEAD(bucket, entry);

struct entries {
	struct entry pool[MAX_ENTRIES];
	unsigned int used, next_victim;
	uint64_t evictions;	/* until the caller takes them */
	uint64_t ordered;	/* the time of the last change before sfence.w.inval */
	struct bucket all, unused, by_address[NR_BUCKETS], by_slot[NR_BUCKETS];
	struct bucket by_asid[2][NR_BUCKETS];	/* non-leaf and leaf; no global ones */
	struct bucket global[2];
};

/* A bucket may hold others too. The loop's body may drop @each. */
#define for_each_in(each, bucket, index)						\
	for (struct entry *each = LIST_FIRST(bucket), *following;			\
	     each && (following = LIST_NEXT(each, links[index]), true); each = following)

/* Once the RAM is mapped. */
void entries_init(void);

/* Whether any set has an entry from the page that @addr, a physical address, is in. No lock. */
bool is_page_table(uint64_t addr);

/* If the set is full, another entry makes room. */
struct entry *entries_add(struct entries *set, const struct step *step, uint64_t root);
void entries_drop(struct entries *set, struct entry *entry);

/* The one with just this tag, or NULL. */
struct entry *entries_find(struct entries *set, const struct tag *tag);

/* The smallest leaf that translates @addr, or NULL. */
struct entry *entries_look_up(struct entries *set, uint64_t satp, uint64_t addr);

struct bucket *entries_by_slot(struct entries *set, uint64_t slot);
struct bucket *entries_by_asid(struct entries *set, const struct tag *like);

/* Call @act, which may drop it, for each entry that @fence covers. */
void entries_covered(struct entries *set, const struct fence *fence,
		     void (*act)(struct entries *set, struct entry *entry));

#endif

// SPDX-License-Identifier: GPL-2.0-only
/*
 * A hash table of sets, each with a lock of its own. If a new key finds its set full, the row with
 * the fewest flushes makes way. So a key that flushes often keeps its row, however many others come
 * and go. An evicted row loses its name, and is added to the rest of its kind.
 */

#include <linux/jhash.h>
#include <linux/slab.h>

#include "watch/rows.h"

#define WAYS		16
#define NR_RESTS	96	/* more than the origins have details and kinds of mapping */

struct set {
	raw_spinlock_t lock;
	struct rvtlb_row rows[WAYS];
};

struct rvtlb_rows {
	raw_spinlock_t rest_lock;	/* nests inside that of a set */
	struct rvtlb_row rests[NR_RESTS];
	unsigned int nr_sets;
	struct set sets[];
};

struct rvtlb_rows *rvtlb_rows_alloc(unsigned int keys)
{
	unsigned int i, nr_sets = DIV_ROUND_UP(keys, WAYS);
	struct rvtlb_rows *rows = kvzalloc(struct_size(rows, sets, nr_sets), GFP_KERNEL);

	if (!rows)
		return NULL;
	raw_spin_lock_init(&rows->rest_lock);
	rows->nr_sets = nr_sets;
	for (i = 0; i < nr_sets; i++)
		raw_spin_lock_init(&rows->sets[i].lock);
	return rows;
}

static void add_to(u64 *sums, const u64 *more, unsigned int count)
{
	while (count--)
		sums[count] += more[count];
}

static u64 weight(const struct rvtlb_row *row)
{
	const struct rvtlb_watch_counts *counts = &row->counts;

	return counts->requests + counts->harts_interrupted + counts->harts_spared +
	       counts->harts_sparable + counts->harts_running + counts->icache_remote +
	       counts->icache_spared;
}

static bool is_same_kind(const struct rvtlb_key *a, const struct rvtlb_key *b)
{
	return a->origin == b->origin && a->detail == b->detail && a->mapping == b->mapping;
}

static void evict(struct rvtlb_rows *rows, struct rvtlb_row *row)
{
	struct rvtlb_row *rest = rows->rests;

	raw_spin_lock(&rows->rest_lock);
	while (rest->evicted && !is_same_kind(&rest->key, &row->key) &&
	       rest < &rows->rests[NR_RESTS - 1])
		rest++;
	if (!rest->evicted++) {
		rest->key.syscall = RVTLB_NO_SYSCALL;
		rest->key.origin = row->key.origin;
		rest->key.detail = row->key.detail;
		rest->key.mapping = row->key.mapping;
		strscpy(rest->key.name, "other", sizeof(rest->key.name));
	}
	add_to(rest->counts.stats, row->counts.stats, RVTLB_NR_WATCH_STATS);
	add_to(rest->sizes, row->sizes, RVTLB_NR_BUCKETS);
	add_to(rest->remote_sizes, row->remote_sizes, RVTLB_NR_BUCKETS);
	raw_spin_unlock(&rows->rest_lock);
	memset(row, 0, sizeof(*row));
}

static struct rvtlb_row *find_row(struct rvtlb_rows *rows, struct set *set,
				  const struct rvtlb_key *key)
{
	struct rvtlb_row *row, *least = set->rows;

	for (row = set->rows; row < set->rows + WAYS; row++) {
		if (!memcmp(&row->key, key, sizeof(*key)))
			return row;
		if (weight(row) < weight(least))
			least = row;
	}
	if (weight(least))
		evict(rows, least);
	least->key = *key;
	return least;
}

void rvtlb_rows_add(struct rvtlb_rows *rows, const struct rvtlb_key *key,
		    unsigned long mapping_size, const struct rvtlb_request *req,
		    const struct rvtlb_watch_counts *counts)
{
	u32 hash = jhash2((const u32 *)key, sizeof(*key) / sizeof(u32), 0);
	struct set *set = &rows->sets[reciprocal_scale(hash, rows->nr_sets)];
	struct rvtlb_row *row;
	unsigned long flags;

	raw_spin_lock_irqsave(&set->lock, flags);
	row = find_row(rows, set, key);
	row->mapping_size = max(row->mapping_size, mapping_size);
	add_to(row->counts.stats, counts->stats, RVTLB_NR_WATCH_STATS);
	if (req) {
		row->sizes[rvtlb_size_bucket(req->size)] += counts->requests;
		row->remote_sizes[rvtlb_size_bucket(req->size)] += counts->remote;
	}
	raw_spin_unlock_irqrestore(&set->lock, flags);
}

static bool copy_row(struct rvtlb_row *to, const struct rvtlb_row *from, raw_spinlock_t *lock)
{
	bool is_used;

	raw_spin_lock_irq(lock);
	is_used = weight(from);
	if (is_used)
		*to = *from;
	raw_spin_unlock_irq(lock);
	return is_used;
}

/* The rests come first, so that no reader sees a count twice. */
bool rvtlb_rows_read(struct rvtlb_rows *rows, unsigned long *nth, struct rvtlb_row *row)
{
	for (; *nth < NR_RESTS; ++*nth)
		if (copy_row(row, &rows->rests[*nth], &rows->rest_lock))
			return true;
	for (; (*nth - NR_RESTS) / WAYS < rows->nr_sets; ++*nth) {
		struct set *set = &rows->sets[(*nth - NR_RESTS) / WAYS];

		if (copy_row(row, &set->rows[(*nth - NR_RESTS) % WAYS], &set->lock))
			return true;
	}
	return false;
}

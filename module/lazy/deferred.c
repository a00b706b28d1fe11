// SPDX-License-Identifier: GPL-2.0-only

#include <linux/slab.h>

#include "base/compat.h"
#include "base/sections.h"
#include "fence/masks.h"
#include "lazy/deferred.h"

static_assert(RVTLB_DEFERRED_RANGES <= RVTLB_MAX_PLANS);

struct rvtlb_group rvtlb_groups[BITS_TO_LONGS(NR_CPUS)] __hot_data;

#define for_each_range(range, bucket) \
	for ((range) = (bucket)->ranges; \
	     (range) < (bucket)->ranges + RVTLB_DEFERRED_RANGES; (range)++)

static bool is_same_range(const struct rvtlb_deferred_range *a,
			  const struct rvtlb_deferred_range *b)
{
	return a->start == b->start && a->asid == b->asid && a->count == b->count;
}

/* Bring @new's range to the front. If it is not there yet, the oldest makes room. */
static noinline void move_to_front(const struct rvtlb_group *group, struct rvtlb_bucket *bucket,
				   const struct rvtlb_deferred_range *new)
{
	struct rvtlb_deferred_range *range = bucket->ranges, front = *new;

	while (!is_same_range(range, new) && range < bucket->ranges + RVTLB_DEFERRED_RANGES - 1)
		range++;
	if (is_same_range(range, new))
		front.harts = range->harts;
	else if (range->harts)
		atomic_long_or(range->harts, &group->stale[range->asid]);

	for (; range > bucket->ranges; range--)
		range[0] = range[-1];
	*range = front;
}

void __hot_text rvtlb_deferred_add_range(const struct rvtlb_group *group,
					 struct rvtlb_bucket *bucket,
					 const struct rvtlb_deferred_range *new)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&bucket->lock, flags);
	if (!is_same_range(bucket->ranges, new))
		move_to_front(group, bucket, new);
	bucket->ranges->harts |= new->harts;
	WRITE_ONCE(bucket->have_ranges, bucket->have_ranges | new->harts);
	raw_spin_unlock_irqrestore(&bucket->lock, flags);
}

static void take_ranges(const struct rvtlb_group *group, struct rvtlb_bucket *bucket,
			unsigned long asid, unsigned long hart, struct rvtlb_plans *plans)
{
	struct rvtlb_deferred_range *range;

	raw_spin_lock(&bucket->lock);
	for_each_range(range, bucket) {
		if (!(range->harts & hart))
			continue;
		range->harts &= ~hart;
		/* Another's range would bring the hart here at each switch, perhaps for ever. */
		if (range->asid != asid)
			atomic_long_or(hart, &group->stale[range->asid]);
		else
			plans->each[plans->count++] = (struct rvtlb_plan) {
				.asid = asid, .start = range->start, .stride = PAGE_SIZE,
				.count = range->count,
			};
	}
	WRITE_ONCE(bucket->have_ranges, bucket->have_ranges & ~hart);
	raw_spin_unlock(&bucket->lock);
}

void __hot_text rvtlb_deferred_take(const struct rvtlb_group *group, struct rvtlb_bucket *bucket,
				    unsigned long asid, unsigned long hart,
				    struct rvtlb_plans *plans)
{
	plans->count = 0;
	/* In this order: until the lock is ours, one of our ranges may drop out. */
	if (READ_ONCE(bucket->have_ranges) & hart)
		take_ranges(group, bucket, asid, hart, plans);
	if (rvtlb_take_bit(&group->stale[asid], hart)) {
		plans->each[0] = (struct rvtlb_plan) { .asid = asid };
		plans->count = 1;
	}
}

static unsigned long nr_asids(void)
{
	return rvtlb_machine.asid_bits ? ASID_MASK(rvtlb_machine.asid_bits) + 1 : 1;
}

unsigned long rvtlb_deferred_harts(const struct rvtlb_group *group)
{
	struct rvtlb_bucket *bucket;
	unsigned long asid, harts = 0;

	for (asid = 0; asid < nr_asids(); asid++)
		harts |= atomic_long_read(&group->stale[asid]);
	for_each_bucket(bucket, group)
		harts |= atomic_long_read(&bucket->stale_code) | READ_ONCE(bucket->have_ranges);
	return harts;
}

static void clear_group(const struct rvtlb_group *group)
{
	struct rvtlb_bucket *bucket;
	unsigned long asid, flags;

	for_each_bucket(bucket, group) {
		raw_spin_lock_irqsave(&bucket->lock, flags);
		memset(bucket->ranges, 0, sizeof(bucket->ranges));
		WRITE_ONCE(bucket->have_ranges, 0);
		raw_spin_unlock_irqrestore(&bucket->lock, flags);
		atomic_long_set(&bucket->stale_code, 0);
	}
	for (asid = 0; asid < nr_asids(); asid++)
		atomic_long_set(&group->stale[asid], 0);
}

void rvtlb_deferred_clear(void)
{
	unsigned int word;

	for_each_mask_word(word)
		clear_group(&rvtlb_groups[word]);
}

/* kvcalloc() prefers the linear map, whose large pages cost a switch no TLB entry of its own. */
static int alloc_group(struct rvtlb_group *group)
{
	struct rvtlb_bucket *bucket;

	group->stale = kvcalloc(nr_asids(), sizeof(*group->stale), GFP_KERNEL);
	group->buckets = kvcalloc(BIT(RVTLB_BUCKET_BITS), sizeof(*group->buckets), GFP_KERNEL);
	if (!group->stale || !group->buckets)
		return -ENOMEM;

	for_each_bucket(bucket, group) {
		atomic_long_set(&bucket->holders, -1);
		raw_spin_lock_init(&bucket->lock);
	}
	return 0;
}

int rvtlb_deferred_alloc(void)
{
	unsigned int word;

	if (rvtlb_groups->buckets)
		return 0;

	for_each_mask_word(word) {
		if (alloc_group(&rvtlb_groups[word])) {
			rvtlb_deferred_free();
			return -ENOMEM;
		}
	}
	return 0;
}

void rvtlb_deferred_free(void)
{
	unsigned int word;

	for_each_mask_word(word) {
		kvfree(rvtlb_groups[word].stale);
		kvfree(rvtlb_groups[word].buckets);
		rvtlb_groups[word] = (struct rvtlb_group) { };
	}
}

// SPDX-License-Identifier: GPL-2.0-only

#include <linux/slab.h>

#include "base/compat.h"
#include "base/sections.h"
#include "fence/masks.h"
#include "lazy/deferred.h"

struct rvtlb_group rvtlb_groups[BITS_TO_LONGS(NR_CPUS)] __hot_data;

#define for_each_range(range, bucket) \
	for ((range) = (bucket)->ranges; \
	     (range) < (bucket)->ranges + RVTLB_DEFERRED_RANGES; (range)++)

static bool is_same_range(const struct rvtlb_deferred_range *range, unsigned long asid,
			  const struct rvtlb_plan *plan)
{
	return range->start == plan->start && range->asid == asid && range->count == plan->count;
}

/* Bring a range to the front. If it is not there yet, the oldest makes room. */
static noinline void move_to_front(const struct rvtlb_group *group, struct rvtlb_bucket *bucket,
				   unsigned long asid, const struct rvtlb_plan *plan)
{
	struct rvtlb_deferred_range *range = bucket->ranges;
	struct rvtlb_deferred_range front = {
		.start = plan->start, .asid = asid, .count = plan->count,
	};

	while (!is_same_range(range, asid, plan) &&
	       range < bucket->ranges + RVTLB_DEFERRED_RANGES - 1)
		range++;
	if (is_same_range(range, asid, plan))
		front = *range;
	else if (range->harts)
		atomic_long_or(range->harts, &group->stale[range->asid]);

	for (; range > bucket->ranges; range--)
		range[0] = range[-1];
	*range = front;
}

void __hot_text rvtlb_deferred_add_range(const struct rvtlb_group *group,
					 struct rvtlb_bucket *bucket, unsigned long asid,
					 const struct rvtlb_plan *plan, unsigned long harts)
{
	struct rvtlb_deferred_range *range = bucket->ranges;
	unsigned long flags;

	raw_spin_lock_irqsave(&bucket->lock, flags);
	if (!is_same_range(range, asid, plan))
		move_to_front(group, bucket, asid, plan);
	/* One refill costs less than taking this lock for harts that stay away. */
	if (harts & ~range->harts)
		range->repeats = 0;
	else if (++range->repeats >= RVTLB_MAX_REPEATS)
		atomic_long_or(harts, &group->stale[asid]);
	range->harts |= harts;
	WRITE_ONCE(bucket->have_ranges, bucket->have_ranges | harts);
	raw_spin_unlock_irqrestore(&bucket->lock, flags);
}

static unsigned int take_ranges(const struct rvtlb_group *group, struct rvtlb_bucket *bucket,
				unsigned long asid, unsigned long hart, struct rvtlb_plan *plans)
{
	struct rvtlb_deferred_range *range;
	unsigned int count = 0;

	raw_spin_lock(&bucket->lock);
	for_each_range(range, bucket) {
		if (!(range->harts & hart))
			continue;
		range->harts &= ~hart;
		/* Another's range would bring the hart here at each switch, perhaps for ever. */
		if (range->asid != asid)
			atomic_long_or(hart, &group->stale[range->asid]);
		else
			plans[count++] = (struct rvtlb_plan) {
				.asid = asid, .start = range->start, .stride = PAGE_SIZE,
				.count = range->count,
			};
	}
	WRITE_ONCE(bucket->have_ranges, bucket->have_ranges & ~hart);
	raw_spin_unlock(&bucket->lock);
	return count;
}

unsigned int __hot_text rvtlb_deferred_take(const struct rvtlb_group *group,
					    struct rvtlb_bucket *bucket, unsigned long asid,
					    unsigned long hart, struct rvtlb_plan *plans)
{
	unsigned int count = 0;

	/* In this order: until the lock is ours, one of our ranges may drop out. */
	if (READ_ONCE(bucket->have_ranges) & hart)
		count = take_ranges(group, bucket, asid, hart, plans);
	if (!rvtlb_take_bit(&group->stale[asid], hart))
		return count;
	*plans = (struct rvtlb_plan) { .asid = asid };
	return 1;
}

static unsigned long nr_asids(void)
{
	return rvtlb_machine.asid_bits ? ASID_MASK(rvtlb_machine.asid_bits) + 1 : 1;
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

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The deferred flushes, kept by address space. A sender adds any number of harts with one
 * mask, and a hart takes only the flushes of the address space that it is about to use.
 *
 * A mask is one word, so harts go in groups of BITS_PER_LONG, and each group has two
 * tables. One has a mask for each ASID: the harts that have to flush all of it. The other
 * has a bucket for each hash of an mm, with what is too large to keep for every ASID.
 *
 * Nothing here names an mm, so nothing has to be done when one is freed or its ASID rolls
 * over. A hart's first switch_mm() after a rollover flushes everything (see rollover.h),
 * so a deferred flush from before the rollover is needless but harmless.
 */
#ifndef RVTLB_DEFERRED_H
#define RVTLB_DEFERRED_H

#include <linux/atomic.h>
#include <linux/cache.h>
#include <linux/hash.h>
#include <linux/spinlock.h>

#include "base/machine.h"
#include "fence/plan.h"

#define RVTLB_BUCKET_BITS		8
#define RVTLB_DEFERRED_RANGES		4
#define RVTLB_MAX_DEFERRED_PAGES	15
#define RVTLB_MAX_REPEATS		64

/**
 * struct rvtlb_deferred_range - a few pages that some harts have to flush
 * @harts: those harts
 * @start: the first page
 * @asid: of the address space
 * @count: how many pages
 * @repeats: how often it has been flushed again since a hart was last added
 */
struct rvtlb_deferred_range {
	unsigned long harts;
	unsigned long start;
	unsigned int asid;
	unsigned short count;
	unsigned short repeats;
};

/**
 * struct rvtlb_bucket - what a group of harts has to do with the address spaces of one hash
 * @holders: the harts that may have one of them in satp. Each sets and clears its own bit.
 * @stale_code: those that have to execute fence.i before they run one
 * @have_ranges: every hart that is in one of @ranges, and perhaps others
 * @lock: for @ranges, and for writing @have_ranges; it is taken with interrupts off
 * @ranges: the latest first. They let a hart that wakes often keep its other entries.
 *	When a range drops out, its harts get a deferred full flush of the ASID instead.
 */
struct rvtlb_bucket {
	atomic_long_t holders;
	atomic_long_t stale_code;
	unsigned long have_ranges;
	raw_spinlock_t lock;
	struct rvtlb_deferred_range ranges[RVTLB_DEFERRED_RANGES];
} ____cacheline_aligned;

/**
 * struct rvtlb_group - the tables of one group of harts
 * @buckets: by the hash of an mm
 * @stale: by ASID, the harts that have to flush all of it
 */
struct rvtlb_group {
	struct rvtlb_bucket *buckets;
	atomic_long_t *stale;
};

/* By the word of a cpumask. */
extern struct rvtlb_group rvtlb_groups[BITS_TO_LONGS(NR_CPUS)];

#define for_each_bucket(bucket, group) \
	for ((bucket) = (group)->buckets; \
	     (bucket) < (group)->buckets + BIT(RVTLB_BUCKET_BITS); (bucket)++)

static __always_inline struct rvtlb_bucket *rvtlb_bucket(const struct rvtlb_group *group,
							 const struct mm_struct *mm)
{
	return &group->buckets[hash_32((unsigned long)mm, RVTLB_BUCKET_BITS)];
}

/**
 * rvtlb_deferred_alloc() - make the tables, unless they exist
 *
 * New tables have no deferred flush, and every hart is among the holders of every bucket.
 *
 * Context: It sleeps. The caller serialises this and the next two.
 * Return: 0 or -ENOMEM.
 */
int rvtlb_deferred_alloc(void);

/* Free the tables, once no sender or hart can use them. */
void rvtlb_deferred_free(void);

/* Forget every deferred flush. No sender adds any more, and every hart has flushed everything. */
void rvtlb_deferred_clear(void);

/* The part of rvtlb_deferred_add() that takes the bucket's lock. */
void rvtlb_deferred_add_range(const struct rvtlb_group *group, struct rvtlb_bucket *bucket,
			      unsigned long asid, const struct rvtlb_plan *plan,
			      unsigned long harts);

/**
 * rvtlb_deferred_add() - record a deferred flush for some harts
 * @group: theirs
 * @bucket: of the address space
 * @asid: and its ASID
 * @plan: the flush. Unless it is of a few small pages, it becomes a full flush of the ASID.
 * @harts: the harts
 *
 * It writes nothing if each of the harts already has a deferred full flush of the ASID.
 *
 * Context: Any.
 */
static __always_inline void rvtlb_deferred_add(const struct rvtlb_group *group,
					       struct rvtlb_bucket *bucket, unsigned long asid,
					       const struct rvtlb_plan *plan, unsigned long harts)
{
	harts &= ~atomic_long_read(&group->stale[asid]);
	if (!harts)
		return;
	if (plan->count && plan->count <= RVTLB_MAX_DEFERRED_PAGES && plan->stride == PAGE_SIZE)
		rvtlb_deferred_add_range(group, bucket, asid, plan, harts);
	else
		atomic_long_or(harts, &group->stale[asid]);
}

/* The same for a fence.i. */
static inline void rvtlb_deferred_add_fence_i(struct rvtlb_bucket *bucket, unsigned long harts)
{
	if (harts & ~atomic_long_read(&bucket->stale_code))
		atomic_long_or(harts, &bucket->stale_code);
}

/* The harts that may have something to take before they use an address space. */
static __always_inline unsigned long rvtlb_deferred_on(const struct rvtlb_group *group,
						       struct rvtlb_bucket *bucket,
						       unsigned long asid)
{
	return atomic_long_read(&group->stale[asid]) | atomic_long_read(&bucket->stale_code) |
	       READ_ONCE(bucket->have_ranges);
}

/**
 * rvtlb_deferred_take() - take one hart's deferred flushes for one address space
 * @group: the hart's
 * @bucket: of the address space
 * @asid: and its ASID
 * @hart: its bit in a mask
 * @plans: room for RVTLB_DEFERRED_RANGES
 *
 * It is fully ordered, so the fences also cover a sender that found its flush already recorded.
 *
 * Context: That hart, with interrupts off.
 * Return: The number of plans, which may be 0.
 */
unsigned int rvtlb_deferred_take(const struct rvtlb_group *group, struct rvtlb_bucket *bucket,
				 unsigned long asid, unsigned long hart, struct rvtlb_plan *plans);

/* Clear @bit in @mask, and return whether it was set. If so, this is fully ordered. */
static __always_inline bool rvtlb_take_bit(atomic_long_t *mask, unsigned long bit)
{
	return atomic_long_read(mask) & bit && atomic_long_fetch_andnot(bit, mask) & bit;
}

#endif

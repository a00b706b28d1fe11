/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The flushes that harts have been spared, kept by address space. A sender adds
 * any number of harts with one mask, and a hart takes only what it is about to use.
 *
 * A mask is one word, so harts go in groups of BITS_PER_LONG, and each group has two
 * tables. One has a mask for each ASID: the harts that have to flush all of it. The other
 * has a bucket for each hash of an mm, with what is too large to keep for every ASID.
 *
 * Nothing here names an mm, so nothing has to be done when one is freed or its ASID rolls
 * over. A hart's first switch_mm() after a rollover flushes everything, straight after it
 * writes satp, and a flush that is still pending then is only a needless one.
 */
#ifndef RVTLB_PENDING_H
#define RVTLB_PENDING_H

#include <linux/atomic.h>
#include <linux/cache.h>
#include <linux/hash.h>
#include <linux/spinlock.h>

#include "base/machine.h"
#include "fence/plan.h"

#define RVTLB_BUCKET_BITS	8
#define RVTLB_PENDING_RANGES	4
#define RVTLB_MAX_PENDING_PAGES	15

/**
 * struct rvtlb_pending_range - a few pages that some harts have to flush
 * @harts: those harts
 * @start: the first page
 * @asid: of the address space
 * @count: how many pages
 */
struct rvtlb_pending_range {
	unsigned long harts;
	unsigned long start;
	unsigned int asid;
	unsigned int count;
};

/**
 * struct rvtlb_bucket - what a group of harts has to do with the address spaces of one hash
 * @holders: the harts that may have one of them in satp. Each sets and clears its own bit.
 * @stale_code: those that have to execute fence.i before they run one
 * @have_ranges: every hart that is in one of @ranges, and perhaps others
 * @lock: for @ranges, and for writing @have_ranges; it is taken with interrupts off
 * @ranges: the latest first. They let a hart that wakes often keep its other entries.
 *	The harts of a range that drops out have its whole ASID pending instead.
 */
struct rvtlb_bucket {
	atomic_long_t holders;
	atomic_long_t stale_code;
	unsigned long have_ranges;
	raw_spinlock_t lock;
	struct rvtlb_pending_range ranges[RVTLB_PENDING_RANGES];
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
 * rvtlb_pending_alloc() - make the tables, unless they exist
 *
 * Nothing is pending in them, and every hart is among the holders of every bucket.
 *
 * Context: It sleeps. The caller serialises this and the next three.
 * Return: 0 or -ENOMEM.
 */
int rvtlb_pending_alloc(void);

/* Free the tables, once no sender or hart can use them. */
void rvtlb_pending_free(void);

/* Forget all that is pending. No sender adds any more, and every hart has flushed everything. */
void rvtlb_pending_clear(void);

/* The harts of a group that have anything pending, which may be out of date at once. */
unsigned long rvtlb_pending_harts(const struct rvtlb_group *group);

/* How many pages of @plan can be left pending as a range; 0 if it takes the whole ASID. */
static __always_inline unsigned int rvtlb_pending_pages(const struct rvtlb_plan *plan)
{
	if (plan->count > RVTLB_MAX_PENDING_PAGES || plan->stride != PAGE_SIZE)
		return 0;
	return plan->count;
}

/* The part of rvtlb_pending_add() that takes the bucket's lock. */
void rvtlb_pending_add_range(const struct rvtlb_group *group, struct rvtlb_bucket *bucket,
			     const struct rvtlb_pending_range *new);

/**
 * rvtlb_pending_add() - leave a flush pending on some harts
 * @group: theirs
 * @bucket: of the address space
 * @new: the flush and the harts; with a count of 0, it is of the whole ASID
 *
 * Once they all have the whole ASID pending, it writes nothing.
 *
 * Context: Any.
 */
static __always_inline void rvtlb_pending_add(const struct rvtlb_group *group,
					      struct rvtlb_bucket *bucket,
					      struct rvtlb_pending_range new)
{
	new.harts &= ~atomic_long_read(&group->stale[new.asid]);
	if (!new.harts)
		return;
	if (new.count)
		rvtlb_pending_add_range(group, bucket, &new);
	else
		atomic_long_or(new.harts, &group->stale[new.asid]);
}

/* The same for a fence.i. */
static inline void rvtlb_pending_add_fence_i(struct rvtlb_bucket *bucket, unsigned long harts)
{
	if (harts & ~atomic_long_read(&bucket->stale_code))
		atomic_long_or(harts, &bucket->stale_code);
}

/* The harts that may have something to take before they use an address space. */
static __always_inline unsigned long rvtlb_pending_on(const struct rvtlb_group *group,
						      struct rvtlb_bucket *bucket,
						      unsigned long asid)
{
	return atomic_long_read(&group->stale[asid]) | atomic_long_read(&bucket->stale_code) |
	       READ_ONCE(bucket->have_ranges);
}

/**
 * rvtlb_pending_take() - take what one hart has pending for one address space
 * @group: the hart's
 * @bucket: of the address space
 * @asid: and its ASID
 * @hart: its bit in a mask
 * @plans: the result, which may have no plan
 *
 * It is fully ordered, so the fences cover a sender that has found its flush still pending.
 *
 * Context: That hart, with interrupts off.
 */
void rvtlb_pending_take(const struct rvtlb_group *group, struct rvtlb_bucket *bucket,
			unsigned long asid, unsigned long hart, struct rvtlb_plans *plans);

/* The same for a fence.i. Returns whether one was pending. */
bool rvtlb_pending_take_fence_i(struct rvtlb_bucket *bucket, unsigned long hart);

#endif

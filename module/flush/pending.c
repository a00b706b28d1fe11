// SPDX-License-Identifier: GPL-2.0-only

#include <linux/atomic.h>
#include <linux/sched.h>

#include "base/sections.h"
#include "fence/masks.h"
#include "flush/batch.h"
#include "flush/pending.h"

atomic_long_t rvtlb_open_batches __hot_data;

static struct rvtlb_open_batch batches[BITS_PER_LONG];

/* A batch is flushed before its bit is cleared; pairs with rvtlb_close_batch(). */
#define for_each_open_batch(batch, open)						\
	for ((open) = atomic_long_read_acquire(&rvtlb_open_batches);			\
	     (open) && ((batch) = &batches[__ffs(open)]); (open) &= (open) - 1)

struct rvtlb_open_batch *rvtlb_own_batch(void)
{
	struct rvtlb_open_batch *batch;
	unsigned long open;

	for_each_open_batch(batch, open)
		if (READ_ONCE(batch->task) == (unsigned long)current)
			return batch;
	return NULL;
}

struct rvtlb_open_batch *rvtlb_open_batch(void)
{
	struct rvtlb_open_batch *batch = rvtlb_own_batch();
	long open = atomic_long_read(&rvtlb_open_batches);

	while (!batch && ~open) {
		unsigned int nth = __ffs(~open);

		if (atomic_long_try_cmpxchg(&rvtlb_open_batches, &open, open | BIT(nth))) {
			batch = &batches[nth];
			WRITE_ONCE(batch->task, (unsigned long)current);
		}
	}
	return batch;
}

static void forget_pages(struct rvtlb_open_batch *batch)
{
	unsigned int word;

	/* Only after the flush may others skip their own; pairs with has_hash(). */
	smp_mb();
	for (word = 0; word < ARRAY_SIZE(batch->hashes); word++)
		WRITE_ONCE(batch->hashes[word], 0);
	cpumask_clear(&batch->pending.cpumask);
}

void rvtlb_close_batch(struct rvtlb_open_batch *batch)
{
	raw_spin_lock(&batch->lock);
	forget_pages(batch);
	raw_spin_unlock(&batch->lock);

	WRITE_ONCE(batch->task, 0);
	/* Our writes come before the next owner's; pairs with rvtlb_open_batch(). */
	smp_mb__before_atomic();
	atomic_long_andnot(BIT(batch - batches), &rvtlb_open_batches);
}

void rvtlb_close_all_batches(void)
{
	struct rvtlb_open_batch *batch;
	unsigned long open;

	for_each_open_batch(batch, open) {
		cpumask_clear(&batch->arch.cpumask);
		rvtlb_close_batch(batch);
	}
}

void rvtlb_pending_add(struct rvtlb_open_batch *batch, const struct cpumask *harts,
		       const unsigned int *hashes, unsigned int count)
{
	raw_spin_lock(&batch->lock);
	rvtlb_add_harts(&batch->pending.cpumask, harts);
	while (count--) {
		unsigned long *word = &batch->hashes[hashes[count] / BITS_PER_LONG];

		WRITE_ONCE(*word, READ_ONCE(*word) | BIT(hashes[count] % BITS_PER_LONG));
	}
	raw_spin_unlock(&batch->lock);
}

static bool has_hash(struct rvtlb_open_batch *batch, unsigned int hash)
{
	/* Pairs with forget_pages(). */
	return smp_load_acquire(&batch->hashes[hash / BITS_PER_LONG]) & BIT(hash % BITS_PER_LONG);
}

void rvtlb_flush_pending(unsigned int hash)
{
	struct rvtlb_open_batch *batch;
	unsigned long open;

	for_each_open_batch(batch, open) {
		if (!has_hash(batch, hash))
			continue;

		raw_spin_lock(&batch->lock);
		/* The last holder of the lock may have flushed it. */
		if (has_hash(batch, hash)) {
			rvtlb_batch_flush(&batch->pending);
			forget_pages(batch);
		}
		raw_spin_unlock(&batch->lock);
	}
}

void __init rvtlb_pending_init(void)
{
	unsigned int nth;

	for (nth = 0; nth < ARRAY_SIZE(batches); nth++)
		raw_spin_lock_init(&batches[nth].lock);
}

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the open batches of reclaim have yet to flush, kept where any task can flush it.
 *
 * A batch notes a few hashes for each page. A task that is about to replace a page
 * looks for the page's hash, and flushes each batch that has it. That batch then has nothing
 * pending until it grows again. A collision only costs a flush.
 */
#ifndef RVTLB_PENDING_H
#define RVTLB_PENDING_H

#include <linux/cache.h>
#include <linux/hash.h>
#include <linux/spinlock.h>

#include "base/compat.h"

#define RVTLB_PENDING_BITS	9

/**
 * struct rvtlb_open_batch - the batch of one task, which may sleep and change harts
 * @task: that task
 * @arch: the batch itself, on a kernel that has none. Only the task uses it.
 * @lock: for writing @pending and @hashes. It is held across a flush, with interrupts on.
 * @pending: the harts that may still have one of the pages cached
 * @hashes: a bitmap, of those pages
 */
struct rvtlb_open_batch {
	unsigned long task;
	struct arch_tlbflush_unmap_batch arch;
	raw_spinlock_t lock;
	struct arch_tlbflush_unmap_batch pending;
	unsigned long hashes[BIT(RVTLB_PENDING_BITS) / BITS_PER_LONG];
} ____cacheline_aligned;

/* A bit for each open batch. While it is 0, the hooks in reclaim_ends.S call no C. */
extern atomic_long_t rvtlb_open_batches;

/* The hash that stands for the pages in one @part of an mm or a file. */
static inline unsigned int rvtlb_hash_part(const void *object, unsigned long part)
{
	return hash_long((unsigned long)object + part, RVTLB_PENDING_BITS);
}

/* The hash for all pages of an mm or a file or, given NULL, for any page. */
static inline unsigned int rvtlb_hash_whole(const void *object)
{
	return rvtlb_hash_part(object, ULONG_MAX);
}

/* This task's batch, or NULL. */
struct rvtlb_open_batch *rvtlb_own_batch(void);

/* The same, but it opens one if need be. Returns NULL if all are taken. */
struct rvtlb_open_batch *rvtlb_open_batch(void);

/* Give up this task's batch, which the caller has flushed. */
void rvtlb_close_batch(struct rvtlb_open_batch *batch);

/* Close every batch, once all are flushed and no task can use one any more. */
void rvtlb_close_all_batches(void);

/**
 * rvtlb_pending_add() - note a page whose flush waits in this task's batch
 * @batch: the batch
 * @harts: those that may have the page cached, and have no deferred flush of it
 * @hashes: under which the page is to be found
 * @count: of @hashes
 *
 * Context: The lock of the page's table is held, and interrupts are on.
 */
void rvtlb_pending_add(struct rvtlb_open_batch *batch, const struct cpumask *harts,
		       const unsigned int *hashes, unsigned int count);

/**
 * rvtlb_flush_pending() - flush each batch that has a page with some hash
 * @hash: the hash
 *
 * Context: A task with interrupts on. It may hold the lock of a page table.
 */
void rvtlb_flush_pending(unsigned int hash);

/* Makes the locks, in the module's init. */
void rvtlb_pending_init(void);

#endif

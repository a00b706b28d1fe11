/* SPDX-License-Identifier: GPL-2.0-only */
/* Per-CPU counters. Each is counted on the CPU that does the thing. */
#ifndef RVTLB_STATS_H
#define RVTLB_STATS_H

#include <linux/bitops.h>
#include <linux/lockdep.h>
#include <linux/log2.h>
#include <linux/percpu.h>
#include <asm/page.h>

#include "fence/plan.h"

/*
 * The columns of "stats", in order. The req_* follow enum rvtlb_kind. The names are part of the
 * interface: "spared" counts deferred flushes, "catchups" those that a hart has since run, and
 * "whole" means a full flush.
 */
#define RVTLB_STATS(X)							\
	X(requests)							\
	X(req_page) X(req_range) X(req_mm) X(req_kernel) X(req_batch)	\
	X(local) X(remote) X(harts_interrupted)				\
	X(batched_unmaps)						\
	X(wait_ns) X(harts_sparable)					\
	X(harts_spared) X(catchups)					\
	X(by_address) X(whole)						\
	X(sfence) X(sinval)						\
	X(sbi) X(ipi)							\
	X(fault_whole)							\
	X(handed_back) X(sbi_errors)					\
	X(parks)							\
	X(icache_remote) X(icache_spared)				\
	X(harts_running) X(harts_holding) X(harts_kernel)		\
	X(received)

#define RVTLB_STAT_ID(name)	RVTLB_STAT_##name,
enum rvtlb_stat { RVTLB_STATS(RVTLB_STAT_ID) RVTLB_NR_STATS };

/* Bucket n has the requests of up to 2^n pages; the last, those with no range. */
#define RVTLB_BUCKET_ALL	(BITS_PER_LONG - PAGE_SHIFT + 1)
#define RVTLB_NR_BUCKETS	(RVTLB_BUCKET_ALL + 1)

/**
 * struct rvtlb_counts - one CPU's counters
 * @stats: its row of the file "stats"
 * @sizes: its share of the file "histogram"
 */
struct rvtlb_counts {
	u64 stats[RVTLB_NR_STATS];
	u64 sizes[RVTLB_NR_BUCKETS];
};

/* How a request was flushed: by the kernel, or by one of these two kinds of plan. */
enum rvtlb_planned { RVTLB_UNPLANNED, RVTLB_BY_ADDRESS, RVTLB_FULL, RVTLB_NR_PLANNED };

/**
 * struct rvtlb_cpu_counts - one CPU's counters, as it keeps them
 * @outcomes: the requests, by all that classifies them
 * @counts: the columns that do not follow from @outcomes
 *
 * A request adds one to one outcome, and readers work out the columns that
 * classify requests. That is cheap, and their sums hold at any moment.
 */
struct rvtlb_cpu_counts {
	u64 outcomes[RVTLB_NR_KINDS][RVTLB_NR_TRANSPORTS][RVTLB_NR_PLANNED];
	struct rvtlb_counts counts;
};

DECLARE_PER_CPU(struct rvtlb_cpu_counts, rvtlb_cpu_counts);

/* The column "received". Its senders write it, so they do that only while someone watches. */
DECLARE_PER_CPU(atomic_long_t, rvtlb_received);

/**
 * rvtlb_count() - add to a counter of this CPU
 * @stat: a column that does not follow from the outcomes
 * @n: how much
 *
 * Context: Any.
 */
static inline void rvtlb_count(enum rvtlb_stat stat, u64 n)
{
	this_cpu_add(rvtlb_cpu_counts.counts.stats[stat], n);
}

/* Count the fences that this hart executes for one plan. Any context. */
static inline void rvtlb_count_fences(const struct rvtlb_plan *plan)
{
	rvtlb_count(plan->sinval ? RVTLB_STAT_sinval : RVTLB_STAT_sfence, plan->count ?: 1);
}

/* The row of the histogram for a request of @size bytes. */
static __always_inline unsigned long rvtlb_size_bucket(unsigned long size)
{
	if (size == RVTLB_NO_RANGE)
		return RVTLB_BUCKET_ALL;
	return size <= PAGE_SIZE ? 0 : fls_long((size - 1) >> PAGE_SHIFT);
}

/**
 * rvtlb_count_request() - count a request, and what became of it
 * @req: the request
 * @plan: its first plan, or NULL if the kernel flushes
 * @transport: RVTLB_VIA_LOCAL unless another hart is interrupted
 * @interrupted: how many are
 * @deferred: on how many the flush was deferred
 * @fenced: count the fences of @plan on this hart too
 *
 * Context: Preemption is off.
 */
static __always_inline void
rvtlb_count_request(const struct rvtlb_request *req, const struct rvtlb_plan *plan,
		    enum rvtlb_transport transport, unsigned long interrupted,
		    unsigned long deferred, bool fenced)
{
	struct rvtlb_cpu_counts *cpu = this_cpu_ptr(&rvtlb_cpu_counts);
	u64 *outcomes = cpu->outcomes[req->kind][transport], *stats = cpu->counts.stats;
	unsigned long flags;

	local_irq_save(flags);
	if (likely(req->size <= PAGE_SIZE))
		cpu->counts.sizes[0]++;
	else
		cpu->counts.sizes[rvtlb_size_bucket(req->size)]++;
	stats[RVTLB_STAT_harts_interrupted] += interrupted;
	stats[RVTLB_STAT_harts_spared] += deferred;

	if (!plan) {
		outcomes[RVTLB_UNPLANNED]++;
	} else if (!plan->count) {
		outcomes[RVTLB_FULL]++;
		stats[RVTLB_STAT_sfence] += fenced;
	} else {
		outcomes[RVTLB_BY_ADDRESS]++;
		if (likely(fenced) && plan->sinval)
			stats[RVTLB_STAT_sinval] += plan->count;
		else if (likely(fenced))
			stats[RVTLB_STAT_sfence] += plan->count;
	}
	local_irq_restore(flags);
}

/**
 * rvtlb_stats_read() - what a CPU has counted since the last reset
 * @cpu: any possible CPU
 * @counts: the result
 *
 * Context: It sleeps.
 */
void rvtlb_stats_read(unsigned int cpu, struct rvtlb_counts *counts);

/**
 * rvtlb_stats_reset() - have every counter read as 0 from now
 *
 * Context: It sleeps.
 */
void rvtlb_stats_reset(void);

#endif

// SPDX-License-Identifier: GPL-2.0-only
/*
 * Only its own CPU writes most counters. A reset therefore zeroes nothing: it
 * notes where each counter stands, and readers subtract that.
 */

#include <linux/cpumask.h>
#include <linux/mutex.h>

#include "fence/stats.h"

static_assert(RVTLB_STAT_req_page + RVTLB_REQ_BATCH == RVTLB_STAT_req_batch);

DEFINE_PER_CPU(struct rvtlb_cpu_counts, rvtlb_cpu_counts);
DEFINE_PER_CPU(atomic_long_t, rvtlb_received);

static DEFINE_PER_CPU(struct rvtlb_counts, at_reset);
static DEFINE_MUTEX(reset_lock);

static void add_outcome(u64 *stats, enum rvtlb_kind kind, enum rvtlb_transport transport,
			enum rvtlb_planned planned, u64 n)
{
	stats[RVTLB_STAT_requests] += n;
	stats[RVTLB_STAT_req_page + kind] += n;
	stats[transport == RVTLB_VIA_LOCAL ? RVTLB_STAT_local : RVTLB_STAT_remote] += n;
	if (transport == RVTLB_VIA_SBI || transport == RVTLB_VIA_IPI)
		stats[transport == RVTLB_VIA_SBI ? RVTLB_STAT_sbi : RVTLB_STAT_ipi] += n;
	if (planned != RVTLB_UNPLANNED)
		stats[planned == RVTLB_FULL ? RVTLB_STAT_whole : RVTLB_STAT_by_address] += n;
}

static void snapshot(unsigned int cpu, struct rvtlb_counts *counts)
{
	const struct rvtlb_cpu_counts *live = per_cpu_ptr(&rvtlb_cpu_counts, cpu);
	int i, kind, transport, planned;

	for (i = 0; i < RVTLB_NR_STATS; i++)
		counts->stats[i] = READ_ONCE(live->counts.stats[i]);
	counts->stats[RVTLB_STAT_received] = atomic_long_read(per_cpu_ptr(&rvtlb_received, cpu));
	for (i = 0; i < RVTLB_NR_BUCKETS; i++)
		counts->sizes[i] = READ_ONCE(live->counts.sizes[i]);

	for (kind = 0; kind < RVTLB_NR_KINDS; kind++)
		for (transport = 0; transport < RVTLB_NR_TRANSPORTS; transport++)
			for (planned = 0; planned < RVTLB_NR_PLANNED; planned++)
				add_outcome(counts->stats, kind, transport, planned,
					    READ_ONCE(live->outcomes[kind][transport][planned]));
}

void rvtlb_stats_read(unsigned int cpu, struct rvtlb_counts *counts)
{
	const struct rvtlb_counts *base = per_cpu_ptr(&at_reset, cpu);
	int i;

	mutex_lock(&reset_lock);
	snapshot(cpu, counts);
	for (i = 0; i < RVTLB_NR_STATS; i++)
		counts->stats[i] -= base->stats[i];
	for (i = 0; i < RVTLB_NR_BUCKETS; i++)
		counts->sizes[i] -= base->sizes[i];
	mutex_unlock(&reset_lock);
}

void rvtlb_stats_reset(void)
{
	unsigned int cpu;

	mutex_lock(&reset_lock);
	for_each_possible_cpu(cpu)
		snapshot(cpu, per_cpu_ptr(&at_reset, cpu));
	mutex_unlock(&reset_lock);
}

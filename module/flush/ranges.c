// SPDX-License-Identifier: GPL-2.0-only

#include <linux/atomic.h>
#include <linux/cpumask.h>
#include <linux/hash.h>
#include <linux/minmax.h>
#include <linux/sched.h>

#include "base/machine.h"
#include "fence/masks.h"
#include "flush/original.h"
#include "flush/ranges.h"

#define MAX_PROBES	4

/* The hook through which the kernel's batch grows. Nobody can take the module's own away. */
#define ADD_PENDING	(&rvtlb_entries[RVTLB_ENTRY_arch_tlbbatch_add_pending])

static struct rvtlb_ranges *probe(struct rvtlb_ranges *table, const struct cpumask *batch,
				  unsigned int nth)
{
	return &table[(hash_ptr(batch, 24) + nth) % rvtlb_ranges_table_size()];
}

static struct rvtlb_ranges *find(struct rvtlb_ranges *table, const struct cpumask *batch)
{
	unsigned int i;

	for (i = 0; i < MAX_PROBES; i++)
		if (READ_ONCE(probe(table, batch, i)->batch) == (unsigned long)batch)
			return probe(table, batch, i);
	return NULL;
}

static struct rvtlb_ranges *claim(struct rvtlb_ranges *table, const struct cpumask *batch)
{
	unsigned int i;

	for (i = 0; i < MAX_PROBES; i++) {
		unsigned long nobody = 0;

		if (try_cmpxchg(&probe(table, batch, i)->batch, &nobody, (unsigned long)batch))
			return probe(table, batch, i);
	}
	return NULL;
}

/*
 * A batch grows unseen while the hook is gone. One of ftrace's stays gone, but
 * anyone can switch kprobes off and on again. That stops the machine, so with
 * such hooks the ranges are good only for as long as their task stays on the CPU.
 * The stamp changes when it leaves.
 */
static u64 stamp(void)
{
	if (!rvtlb_machine.kernel_batches || !rvtlb_hook_is_kprobe(ADD_PENDING))
		return 0;
	return current->start_time + current->nvcsw + current->nivcsw;
}

static void merge_range(struct rvtlb_ranges *ranges, const struct rvtlb_range *new)
{
	unsigned int i;

	if (ranges->count > RVTLB_MAX_PLANS)
		return;

	for (i = 0; i < ranges->count; i++) {
		struct rvtlb_range *range = &ranges->each[i];

		if (range->asid == new->asid) {
			range->start = min(range->start, new->start);
			range->end = max(range->end, new->end);
			return;
		}
	}
	if (ranges->count++ < RVTLB_MAX_PLANS)
		ranges->each[i] = *new;
}

void rvtlb_ranges_add(struct rvtlb_ranges *table, const struct cpumask *batch,
		      const struct rvtlb_range *range)
{
	struct rvtlb_ranges *ranges = find(table, batch);

	if (!rvtlb_any_harts(batch)) {
		ranges = ranges ?: claim(table, batch);
		if (!ranges)
			return;
		ranges->stamp = stamp();
		ranges->count = 0;
	}
	if (ranges)
		merge_range(ranges, range);
}

bool rvtlb_ranges_plan(struct rvtlb_ranges *table, const struct cpumask *batch,
		       const struct rvtlb_limits *limits, struct rvtlb_plan *plan)
{
	struct rvtlb_ranges *ranges = find(table, batch);
	unsigned int i;

	if (!ranges || ranges->count > RVTLB_MAX_PLANS)
		return false;
	if (rvtlb_machine.kernel_batches &&
	    (rvtlb_hook_is_gone(ADD_PENDING) || ranges->stamp != stamp()))
		return false;

	for (i = 0; i < ranges->count; i++) {
		const struct rvtlb_range *range = &ranges->each[i];
		struct rvtlb_request req = {
			.kind = RVTLB_REQ_BATCH, .start = range->start,
			.size = range->end - range->start, .stride = PAGE_SIZE,
		};

		rvtlb_plan_fences(plan, &req, range->asid, range->threshold, limits);
		if (i + 1 < ranges->count)
			plan->next = &ranges->plans[i];
		plan = plan->next;
	}
	return true;
}

void rvtlb_ranges_release(struct rvtlb_ranges *table, const struct cpumask *batch)
{
	struct rvtlb_ranges *ranges = find(table, batch);

	if (!ranges)
		return;
	/* Our reads of it come before the next owner's writes; pairs with claim(). */
	smp_store_release(&ranges->batch, 0);
}

// SPDX-License-Identifier: GPL-2.0-only

#include <linux/atomic.h>
#include <linux/cpumask.h>
#include <linux/hash.h>
#include <linux/minmax.h>
#include <linux/sched.h>

#include "fence/masks.h"
#include "flush/ranges.h"

#define MAX_PROBES	4
#define ADD_PENDING	(&rvtlb_entries[RVTLB_ENTRY_arch_tlbbatch_add_pending])

static struct rvtlb_record *probe(struct rvtlb_record *ledger, const struct cpumask *batch,
				  unsigned int nth)
{
	return &ledger[(hash_ptr(batch, 24) + nth) % rvtlb_ledger_size()];
}

static struct rvtlb_record *find(struct rvtlb_record *ledger, const struct cpumask *batch)
{
	unsigned int i;

	for (i = 0; i < MAX_PROBES; i++)
		if (READ_ONCE(probe(ledger, batch, i)->batch) == (unsigned long)batch)
			return probe(ledger, batch, i);
	return NULL;
}

static struct rvtlb_record *claim(struct rvtlb_record *ledger, const struct cpumask *batch)
{
	unsigned int i;

	for (i = 0; i < MAX_PROBES; i++) {
		unsigned long nobody = 0;

		if (try_cmpxchg(&probe(ledger, batch, i)->batch, &nobody, (unsigned long)batch))
			return probe(ledger, batch, i);
	}
	return NULL;
}

/*
 * A batch grows unseen while the hook is gone. One of ftrace's stays gone, but
 * anyone can switch kprobes off and on again. That stops the machine, so with
 * such hooks a record is good only for as long as its task stays on the CPU.
 */
static u64 stamp(void)
{
	if (!rvtlb_hook_is_kprobe(ADD_PENDING))
		return 0;
	return current->start_time + current->nvcsw + current->nivcsw;
}

static void add_span(struct rvtlb_record *record, const struct rvtlb_span *new)
{
	unsigned int i;

	if (record->nr_spans > RVTLB_MAX_PLANS)
		return;

	for (i = 0; i < record->nr_spans; i++) {
		struct rvtlb_span *span = &record->spans[i];

		if (span->asid == new->asid) {
			span->start = min(span->start, new->start);
			span->end = max(span->end, new->end);
			return;
		}
	}
	if (record->nr_spans++ < RVTLB_MAX_PLANS)
		record->spans[i] = *new;
}

/* Before the harts of @span go into @batch. */
void rvtlb_ledger_add(struct rvtlb_record *ledger, const struct cpumask *batch,
		      const struct rvtlb_span *span)
{
	struct rvtlb_record *record = find(ledger, batch);

	if (!rvtlb_any_harts(batch)) {
		record = record ?: claim(ledger, batch);
		if (!record)
			return;
		record->stamp = stamp();
		record->nr_spans = 0;
	}
	if (record)
		add_span(record, span);
}

/* Returns false, and leaves @plans alone, unless it knows all that @batch has touched. */
bool rvtlb_ledger_plan(struct rvtlb_record *ledger, const struct cpumask *batch,
		       const struct rvtlb_settings *settings, struct rvtlb_plans *plans)
{
	const struct rvtlb_record *record = find(ledger, batch);
	unsigned int i;

	if (!record || record->nr_spans > RVTLB_MAX_PLANS)
		return false;
	if (rvtlb_hook_is_gone(ADD_PENDING) || record->stamp != stamp())
		return false;

	for (i = 0; i < record->nr_spans; i++) {
		const struct rvtlb_span *span = &record->spans[i];
		struct rvtlb_request req = {
			.start = span->start, .size = span->end - span->start, .stride = PAGE_SIZE,
		};

		rvtlb_plan_fences(&plans->each[i], &req, span->asid, span->threshold, settings,
				  &rvtlb_machine);
	}
	plans->count = record->nr_spans;
	return true;
}

void rvtlb_ledger_close(struct rvtlb_record *ledger, const struct cpumask *batch)
{
	struct rvtlb_record *record = find(ledger, batch);

	if (!record)
		return;
	/* Our reads of it come before the next owner's writes; pairs with claim(). */
	smp_store_release(&record->batch, 0);
}

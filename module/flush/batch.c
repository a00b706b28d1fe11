// SPDX-License-Identifier: GPL-2.0-only
/*
 * A batch can stay open across any change of policy and across unloading, and
 * its task can change harts. So nothing that safety needs is kept here. Each
 * hart that has cached an unmapped page is either in the batch's mask, or was
 * given a deferred flush when the page was unmapped. The batch's ranges only narrow
 * what the harts in its mask flush, and lazy/isolated.h says which may leave it.
 */

#include "fence/masks.h"
#include "flush/batch.h"
#include "flush/flush.h"
#include "flush/ranges.h"
#include "lazy/isolated.h"
#include "lazy/lazy.h"
#include "watch/watch.h"

/*
 * This only serves to count a deferred flush once for each batch, not once for each page.
 * A hart counts if it may have cached some page, and had to be interrupted for none.
 */
struct tally {
	struct cpumask cached;
	struct cpumask needed;
};

static DEFINE_PER_CPU(struct tally, tally);

/* Leave only the target harts in @others. Unless @really, defer nothing: it is for the profile. */
static void defer(struct cpumask *others, struct mm_struct *mm, bool really)
{
	struct tally *seen = this_cpu_ptr(&tally);
	unsigned int cpu;

	rvtlb_add_harts(&seen->cached, others);
	if (really) {
		rvtlb_defer_flush(others, mm, &(struct rvtlb_plan) { .targets = RVTLB_TO_RUNNING });
	} else {
		for_each_cpu(cpu, others)
			if (!rvtlb_lazy_is_target(cpu, mm, RVTLB_TO_RUNNING))
				__cpumask_clear_cpu(cpu, others);
	}
	rvtlb_add_harts(&seen->needed, others);
}

bool rvtlb_batch_add(struct cpumask *batch, struct mm_struct *mm,
		     unsigned long start, unsigned long end)
{
	const struct rvtlb_request req = { .kind = RVTLB_REQ_RANGE, .mm = mm };
	const struct rvtlb_state *state;
	struct cpumask others;
	bool done, defers;

	smp_mb();	/* A in lazy.h, for a batch */

	preempt_disable();
	state = rvtlb_current();
	done = rvtlb_serves(&req, state);
	defers = done && state->policy.defers;
	if (state->ranges)
		rvtlb_ranges_add(state->ranges, batch, &(struct rvtlb_range) {
			start, end, rvtlb_asid(mm),
			rvtlb_threshold(&req, state->limits.threshold, &state->settings)
		});
	if (state->tracks && rvtlb_other_harts(&others, mm_cpumask(mm)))
		defer(&others, mm, defers);
	if (defers && cpumask_test_cpu(smp_processor_id(), mm_cpumask(mm)))
		__cpumask_set_cpu(smp_processor_id(), &others);
	if (state->policy.defers)
		rvtlb_mark_batched(defers ? &others : mm_cpumask(mm));
	if (done)
		rvtlb_add_harts(batch, defers ? &others : mm_cpumask(mm));
	rvtlb_count(RVTLB_STAT_batched_unmaps, 1);
	preempt_enable();

	/* The end of the batch no longer knows the address space. */
	if (done && rvtlb_has_secondary_tlbs(&req))
		rvtlb_notify_secondary_tlbs(mm, start, end);
	return done;
}

/* If the task has changed harts, its tally goes to the next batch that ends on the old one. */
static void count_deferred(const struct rvtlb_request *req, const struct rvtlb_state *state)
{
	struct tally *seen = this_cpu_ptr(&tally);
	unsigned int word, deferred = 0;

	for_each_mask_word(word)
		deferred += hweight_long(cpumask_bits(&seen->cached)[word] &
					 ~cpumask_bits(&seen->needed)[word]);
	if (state->policy.defers)
		rvtlb_count_watched(req, harts_spared, deferred);
	else
		rvtlb_count_watched(req, harts_sparable, deferred);
	if (state->settings.profile)
		rvtlb_count_watched(req, harts_running, rvtlb_nr_harts(&seen->needed));
	*seen = (struct tally) { };
}

/* Others can take away the hook through which the kernel's batch grows, and a kprobe can return. */
static bool sees_every_add(void)
{
	const struct rvtlb_hook *hook = &rvtlb_entries[RVTLB_ENTRY_arch_tlbbatch_add_pending];

	return !rvtlb_machine.kernel_batches ||
	       (rvtlb_current()->policy.defers && !rvtlb_hook_is_gone(hook) &&
		!rvtlb_hook_is_kprobe(hook));
}

void rvtlb_batch_flush(struct arch_tlbflush_unmap_batch *batch)
{
	const struct rvtlb_request req = {
		.entry = RVTLB_ENTRY_arch_tlbbatch_flush, .kind = RVTLB_REQ_BATCH,
		.harts = &batch->cpumask, .subject = batch,
		.size = RVTLB_NO_RANGE, .stride = PAGE_SIZE,
	};
	const struct rvtlb_state *state;

	preempt_disable();
	if (rvtlb_machine.isolates && sees_every_add())
		rvtlb_count_watched(&req, harts_spared, rvtlb_drop_isolated(&batch->cpumask));
	preempt_enable();

	rvtlb_flush(&req);
	cpumask_clear(&batch->cpumask);

	preempt_disable();
	state = rvtlb_current();
	if (state->ranges)
		rvtlb_ranges_release(state->ranges, &batch->cpumask);
	if (state->tracks)
		count_deferred(&req, state);
	preempt_enable();
}

void rvtlb_batch_flush_mm(struct mm_struct *mm)
{
	const struct rvtlb_request req =
		rvtlb_request(RVTLB_ENTRY_arch_flush_tlb_batched_pending, RVTLB_REQ_MM, mm,
			      mm_cpumask(mm), NULL, 0, RVTLB_NO_RANGE, PAGE_SIZE);

	rvtlb_flush(&req);
}

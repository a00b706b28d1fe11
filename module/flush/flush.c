// SPDX-License-Identifier: GPL-2.0-only

#include <linux/ktime.h>
#include <linux/smp.h>

#include "base/sections.h"
#include "flush/flush.h"

void rvtlb_revise(struct rvtlb_plan *plan, struct rvtlb_request req, unsigned int other_harts,
		  const struct rvtlb_policy *policy)
{
	enum rvtlb_targets planned = plan->targets, targets = planned;
	struct rvtlb_plan *each, *next;

	/* The policy may assign to a whole plan. */
	for (each = plan; each; each = next) {
		next = each->next;
		policy->revise(&req, other_harts, each, &targets);
		each->next = next;
	}
	/* Only a flush of user addresses can be deferred. A batch did that as it grew. */
	plan->targets = planned == RVTLB_TO_ALL ? planned : targets;
}

void __flush_text rvtlb_flush_many(struct mm_struct *mm, unsigned long start, unsigned long size,
				   unsigned long stride, const struct rvtlb_state *state,
				   unsigned long first, enum rvtlb_kind kind,
				   enum rvtlb_entry_id entry, void *subject)
{
	struct cpumask others __uninitialized;
	unsigned long word;

	/* So that rvtlb_has_mm() is constant here too. */
	if (kind >= RVTLB_REQ_KERNEL)
		unreachable();
	for_each_mask_word(word)
		cpumask_bits(&others)[word] = word ? rvtlb_others_in(mm_cpumask(mm), word) : first;
	rvtlb_do_flush(rvtlb_request(entry, kind, mm, mm_cpumask(mm), subject, start, size, stride),
		       &others, state, NULL);
}

void rvtlb_flush_and_report(struct mm_struct *mm, unsigned long start, unsigned long size,
			    unsigned long stride, const struct cpumask *harts, enum rvtlb_kind kind,
			    enum rvtlb_entry_id entry, void *subject)
{
	struct rvtlb_request req =
		rvtlb_request(entry, kind, mm, harts, subject, start, size, stride);
	struct rvtlb_report report;
	u64 started = 0;

	preempt_disable();
	if (rvtlb_current()->settings.profile)
		started = ktime_get_mono_fast_ns();
	preempt_enable();

	__rvtlb_flush(&req, &report);

	if (started) {
		report.counts.wait_ns = ktime_get_mono_fast_ns() - started;
		rvtlb_count_profile(&report.counts);
	}
	/* Last, so that a watch's own time is no part of wait_ns. */
	rvtlb_watches_add(&req, &report);
}

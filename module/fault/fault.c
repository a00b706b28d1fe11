// SPDX-License-Identifier: GPL-2.0-only
/*
 * These fences only save this hart a second fault on an entry that it has
 * cached as invalid. Other harts get none, and fault again if they must.
 *
 * We are not told the address space. By address, all are fenced, as by the
 * kernel. A full flush names the one that we run: if the fault was on
 * another's behalf, this hart is to that one like any other hart.
 */

#include "fault/fault.h"
#include "fence/fence.h"
#include "fence/stats.h"
#include "flush/state.h"

static noinline void fence_pages(unsigned long address, unsigned int nr,
				 const struct rvtlb_state *state)
{
	struct rvtlb_request req = {
		.mm = current->mm, .start = address & PAGE_MASK, .size = nr * PAGE_SIZE,
		.stride = PAGE_SIZE,
	};
	unsigned long threshold = state->limits.fault_threshold;
	struct rvtlb_plan plan;

	if (!nr)
		return;

	rvtlb_plan_fences(&plan, &req, req.mm ? rvtlb_asid(req.mm) : RVTLB_NO_ASID,
			  rvtlb_threshold(&req, threshold, &state->settings), &state->limits);
	if (plan.count)
		plan.asid = RVTLB_NO_ASID;
	else
		rvtlb_count(RVTLB_STAT_fault_whole, 1);
	/* Counted first, since a full flush may cost us the translations of our own data. */
	rvtlb_count_fences(&plan);
	rvtlb_fence(&plan);
}

void rvtlb_fault_fence(unsigned long address, unsigned int nr)
{
	const struct rvtlb_state *state = rvtlb_current();
	const struct rvtlb_plan page = { .asid = RVTLB_NO_ASID, .start = address, .count = 1 };

	/* Most faults are of one page, and must cost no more than they did. */
	if (unlikely(nr != 1 || !state->plain_page_faults))
		return fence_pages(address, nr, state);

	rvtlb_fence(&page);
	rvtlb_count_fences(&page);
}

void rvtlb_fault_fence_with_mm(void *unused, unsigned long address, unsigned int nr)
{
	rvtlb_fault_fence(address, nr);
}

void rvtlb_fault_fence_between(unsigned long first, unsigned long last)
{
	unsigned long lowest = min(first, last);

	fence_pages(lowest, (max(first, last) - lowest) / PAGE_SIZE + 1, rvtlb_current());
}

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Planning: a request, the settings and the machine decide the fences. It is
 * pure, so that the host tests can try all of it.
 */
#ifndef RVTLB_PLAN_H
#define RVTLB_PLAN_H

#include <linux/log2.h>
#include <linux/minmax.h>
#include <asm/page.h>

#include "base/machine.h"
#include "config/knobs.h"
#include "fence/request.h"

#define RVTLB_TABLE_SHIFT	9
#define RVTLB_TABLE_ENTRIES	512U

/*
 * A fence with an address covers leaf entries only. Some callers unhook or
 * move a table and then flush the range that it mapped (mremap, hugetlb's PMD
 * unsharing, pmd_free_pte_page), so a table's worth is never flushed that way.
 */
#define RVTLB_MAX_THRESHOLD	(RVTLB_TABLE_ENTRIES - 1)

/* The fences that each hart must execute. */
struct rvtlb_plan {
	unsigned long asid;	/* or RVTLB_NO_ASID */
	unsigned long start;
	unsigned long stride;
	unsigned int count;	/* of addresses; 0 for one fence without an address */
	bool sinval;
};

/* A tracked batch has a plan for each address space. Any other request has one. */
#define RVTLB_MAX_PLANS		4

struct rvtlb_plans {
	unsigned int count;
	struct rvtlb_plan each[RVTLB_MAX_PLANS];
};

#define for_each_plan(plan, plans) \
	for ((plan) = (plans)->each; (plan) < (plans)->each + (plans)->count; (plan)++)

enum rvtlb_transport {
	RVTLB_VIA_LOCAL,	/* no other hart is concerned */
	RVTLB_VIA_SBI,
	RVTLB_VIA_IPI,
	RVTLB_VIA_KERNEL,	/* the kernel's own code does the flush */
	RVTLB_NR_TRANSPORTS
};

/* The harts that have to fence before a flush returns. The others can catch up later. */
enum rvtlb_recipients {
	RVTLB_TO_RUNNERS,	/* those that run the address space */
	RVTLB_TO_HOLDERS,	/* those that have it in satp, if only to borrow it */
	RVTLB_TO_ALL,
};

/* In every paging mode the kernel has the upper half. */
static inline bool rvtlb_is_kernel_address(unsigned long addr)
{
	return (long)addr < 0;
}

static inline bool rvtlb_use_sinval(unsigned int count, const struct rvtlb_settings *settings,
				    const struct rvtlb_machine *machine)
{
	/* For one address the brackets cost more than they save. */
	if (settings->fence == RVTLB_FENCE_AUTO)
		return machine->svinval && count > 1;
	return settings->fence == RVTLB_FENCE_SINVAL;
}

/* As in the kernel, an empty range still flushes the address it names. */
static inline unsigned long rvtlb_last_byte(const struct rvtlb_request *req)
{
	return req->start + (req->size ?: 1) - 1;
}

static inline bool rvtlb_stride_is_sane(unsigned long stride)
{
	return stride >= PAGE_SIZE && is_power_of_2(stride);
}

static inline unsigned long rvtlb_plan_asid(unsigned long asid, const struct rvtlb_machine *machine)
{
	return machine->cip_1200 ? RVTLB_NO_ASID : asid;
}

/*
 * The balance point. A whole flush costs the refill of what was cached, which
 * is at most the TLB's size and at most what the process has mapped.
 */
static inline unsigned int rvtlb_plan_balance(unsigned long mapped_pages, bool executable,
					      const struct rvtlb_settings *settings)
{
	unsigned long entries = settings->tlb_entries;

	if (executable && settings->itlb_entries != RVTLB_ITLB_SAME)
		entries = settings->itlb_entries;
	return min_t(unsigned long, min(entries, mapped_pages) >> settings->balance_shift,
		     RVTLB_MAX_THRESHOLD);
}

/* A value of the threshold knob. "off" is seen only while the patch goes in or comes out. */
static inline unsigned int rvtlb_plan_fault_threshold(const struct rvtlb_settings *settings)
{
	if (settings->fault_threshold == RVTLB_FAULT_SAME)
		return settings->threshold;
	return min_t(unsigned int, settings->fault_threshold, RVTLB_MAX_THRESHOLD);
}

/*
 * @asid is that of the request's address space. The plan starts as a whole
 * flush and narrows to addresses only if nothing speaks against that.
 */
static __always_inline void
rvtlb_plan_fences(struct rvtlb_plan *plan, const struct rvtlb_request *req, unsigned long asid,
		  unsigned int threshold, const struct rvtlb_settings *settings,
		  const struct rvtlb_machine *machine)
{
	unsigned long stride = req->stride, last = rvtlb_last_byte(req);
	unsigned long first, steps;

	*plan = (struct rvtlb_plan) { .asid = rvtlb_plan_asid(asid, machine) };

	if (req->size == RVTLB_NO_RANGE)
		return;

	/* A fence with an ASID would leave the kernel's global entries. */
	if (last < req->start) {
		plan->asid = RVTLB_NO_ASID;
		return;
	}
	if (rvtlb_is_kernel_address(last)) {
		plan->asid = RVTLB_NO_ASID;
		/* A hart may have cached the lack of a table, which is no leaf entry. */
		if (machine->vmap_flushes)
			return;
	}

	if (!rvtlb_stride_is_sane(stride))
		return;

	first = req->start & -stride;
	steps = (last - first) / stride;
	if (steps >= threshold || !rvtlb_flushes_by_address(machine))
		return;

	plan->start = first;
	plan->stride = stride;
	plan->count = steps + 1;
	plan->sinval = rvtlb_use_sinval(plan->count, settings, machine);
}

/* A flush that may have changed tables has to reach every hart that may be walking them. */
static inline enum rvtlb_recipients rvtlb_plan_recipients(const struct rvtlb_request *req)
{
	unsigned long last = rvtlb_last_byte(req);

	if (!req->mm)
		return RVTLB_TO_ALL;
	/* It only hastens the end of a batch, which has nothing but leaves in it. */
	if (req->entry == RVTLB_ENTRY_arch_flush_tlb_batched_pending)
		return RVTLB_TO_RUNNERS;
	if (req->size == RVTLB_NO_RANGE)
		return RVTLB_TO_HOLDERS;
	if (last < req->start || rvtlb_is_kernel_address(last))
		return RVTLB_TO_ALL;
	if (!rvtlb_stride_is_sane(req->stride) ||
	    (last - (req->start & -req->stride)) / req->stride >= RVTLB_MAX_THRESHOLD)
		return RVTLB_TO_HOLDERS;
	return RVTLB_TO_RUNNERS;
}

/*
 * How to reach other harts. Waiting for an IPI with interrupts off can
 * deadlock, and callers on a machine that flushes through SBI may never have
 * had to care. The kernel's code gets those.
 */
static inline enum rvtlb_transport rvtlb_plan_transport(const struct rvtlb_settings *settings,
						const struct rvtlb_machine *machine, bool may_ipi)
{
	bool ipi = settings->transport == RVTLB_TRANSPORT_AUTO ?
		   machine->kernel_uses_ipi : settings->transport == RVTLB_TRANSPORT_IPI;

	if (!ipi)
		return RVTLB_VIA_SBI;
	return may_ipi ? RVTLB_VIA_IPI : RVTLB_VIA_KERNEL;
}

/*
 * Whether the sender's own fence goes with the remote call, and so overlaps the
 * wait. The firmware would widen a range, and knows nothing of the fence knob.
 */
static inline bool rvtlb_plan_overlaps(const struct rvtlb_plan *plan, enum rvtlb_transport transport,
				       const struct rvtlb_settings *settings)
{
	if (transport != RVTLB_VIA_SBI)
		return transport == RVTLB_VIA_IPI;
	return settings->fence == RVTLB_FENCE_AUTO && plan->count * plan->stride <= PAGE_SIZE;
}

/* One SBI call names one address space, and a batch may not make more calls than it did. */
static inline void rvtlb_plan_for_one_call(struct rvtlb_plans *plans, enum rvtlb_transport transport)
{
	if (transport != RVTLB_VIA_SBI || plans->count == 1)
		return;
	plans->count = 1;
	plans->each[0] = (struct rvtlb_plan) { .asid = RVTLB_NO_ASID };
}

/*
 * What one entry of a hugetlb page maps. A size between two table levels is a
 * NAPOT page: several entries of the lower level, each in need of a fence.
 */
static inline unsigned long rvtlb_plan_huge_stride(unsigned int page_shift)
{
	return 1UL << (page_shift - (page_shift - PAGE_SHIFT) % RVTLB_TABLE_SHIFT);
}

#endif

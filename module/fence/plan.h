/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Planning: a request, the settings and the machine decide the fences, who gets
 * them at once, and how they get there. Every function here is pure, and so works
 * in any context; tests/host/plan.c tries all of it.
 */
#ifndef RVTLB_PLAN_H
#define RVTLB_PLAN_H

#include <linux/log2.h>
#include <linux/minmax.h>
#include <asm/page.h>
#include <rvtlb/knobs.h>

#include "fence/request.h"

#define RVTLB_TABLE_SHIFT	9

/**
 * struct rvtlb_plan - the fences that each hart has to execute
 * @asid: their ASID operand, or RVTLB_NO_ASID
 * @start: the first address
 * @stride: the distance from one address to the next
 * @count: how many addresses; 0 for a full flush, which is one fence with no address
 * @sinval: the addresses get sinval.vma, and not sfence.vma
 */
struct rvtlb_plan {
	unsigned long asid;
	unsigned long start;
	unsigned long stride;
	unsigned int count;
	bool sinval;
};

#define RVTLB_MAX_PLANS		4

/**
 * struct rvtlb_plans - all the plans of one request
 * @count: 1, except that a tracked batch has a plan for each address space
 * @each: the plans
 */
struct rvtlb_plans {
	unsigned int count;
	struct rvtlb_plan each[RVTLB_MAX_PLANS];
};

#define for_each_plan(plan, plans) \
	for ((plan) = (plans)->each; (plan) < (plans)->each + (plans)->count; (plan)++)

/* What carries a flush to the other harts. */
enum rvtlb_transport {
	RVTLB_VIA_LOCAL,	/* nothing: no other hart is interrupted */
	RVTLB_VIA_SBI,
	RVTLB_VIA_IPI,
	RVTLB_VIA_KERNEL,	/* the kernel's own code does the flush */
	RVTLB_NR_TRANSPORTS
};

/* The target harts, which must fence before a flush returns. The others' flush can be deferred. */
enum rvtlb_targets {
	RVTLB_TO_RUNNING,	/* the harts that are running the address space */
	RVTLB_TO_HOLDERS,	/* the harts that hold it in satp, even in lazy TLB mode */
	RVTLB_TO_ALL,
};

/* As in the kernel, an empty range still flushes the address that it names. */
static __always_inline unsigned long rvtlb_last_byte(const struct rvtlb_request *req)
{
	return req->start + (req->size ?: 1) - 1;
}

/*
 * The first safety rule: whether @req has a range that takes in addresses of the
 * kernel, which has the upper half in every paging mode. Those entries are global,
 * so a fence with an ASID would leave them, and every hart is using them.
 */
static __always_inline bool rvtlb_has_kernel_addresses(const struct rvtlb_request *req)
{
	unsigned long last = rvtlb_last_byte(req);

	return req->size != RVTLB_NO_RANGE && (last < req->start || (long)last < 0);
}

/*
 * The second safety rule: how many leaf entries @req is about, or 0 if page tables
 * may have changed too. Then no fence by address will do, and a hart that only holds
 * the address space may be walking those tables. See RVTLB_MAX_THRESHOLD. A range
 * that wraps, or has an impossible stride, gets 0 as well.
 */
static __always_inline unsigned int rvtlb_nr_leaves(const struct rvtlb_request *req)
{
	unsigned long last = rvtlb_last_byte(req), stride = req->stride, steps;

	if (req->size == RVTLB_NO_RANGE || req->freed_tables || last < req->start)
		return 0;
	if (stride < PAGE_SIZE || !is_power_of_2(stride))
		return 0;

	steps = (last - (req->start & -stride)) / stride;
	return steps < RVTLB_MAX_THRESHOLD ? steps + 1 : 0;
}

/* Whether @count fences by address are to be sinval.vma. */
static inline bool rvtlb_use_sinval(unsigned int count, const struct rvtlb_settings *settings,
				    const struct rvtlb_machine *machine)
{
	/* For one address the brackets cost more than they save. */
	if (settings->fence == RVTLB_FENCE_AUTO)
		return machine->svinval && count > 1;
	return settings->fence == RVTLB_FENCE_SINVAL;
}

/**
 * rvtlb_plan_asid() - the ASID operand that is safe on a machine
 * @asid: of the address space, or RVTLB_NO_ASID
 * @machine: the machine
 *
 * A kernel that uses no ASIDs names none, so its harts may never have executed a
 * fence with one.
 *
 * Return: @asid; or RVTLB_NO_ASID there, and where an erratum forbids naming one.
 */
static inline unsigned long rvtlb_plan_asid(unsigned long asid, const struct rvtlb_machine *machine)
{
	return machine->cip_1200 || !machine->asid_bits ? RVTLB_NO_ASID : asid;
}

/*
 * The threshold under threshold=balance. A full flush costs the refill of what
 * was cached, which is at most the TLB's size and at most what the process has mapped.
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

/**
 * rvtlb_plan_fault_threshold() - the threshold for the fences after a fault
 * @settings: the settings
 *
 * A fault meets fault_threshold=off only while the text patch goes in or comes
 * out. It gets the highest threshold then.
 *
 * Return: A value as of the threshold knob, for rvtlb_threshold().
 */
static inline unsigned int rvtlb_plan_fault_threshold(const struct rvtlb_settings *settings)
{
	if (settings->fault_threshold == RVTLB_FAULT_SAME)
		return settings->threshold;
	return min_t(unsigned int, settings->fault_threshold, RVTLB_MAX_THRESHOLD);
}

/**
 * rvtlb_plan_fences() - choose the fences for a request
 * @plan: the result
 * @req: the request, of which only the range and the stride matter
 * @asid: of its address space, or RVTLB_NO_ASID
 * @threshold: the most entries to flush by address
 * @settings: for the fence knob
 * @machine: the machine
 *
 * The plan starts as a full flush, and narrows to addresses only if nothing
 * speaks against that.
 */
static __always_inline void
rvtlb_plan_fences(struct rvtlb_plan *plan, const struct rvtlb_request *req, unsigned long asid,
		  unsigned int threshold, const struct rvtlb_settings *settings,
		  const struct rvtlb_machine *machine)
{
	unsigned int leaves;

	*plan = (struct rvtlb_plan) { .asid = rvtlb_plan_asid(asid, machine) };

	if (rvtlb_has_kernel_addresses(req)) {
		plan->asid = RVTLB_NO_ASID;
		/* A hart may have cached the lack of a table, which is no leaf entry. */
		if (machine->vmap_flushes)
			return;
	}

	leaves = rvtlb_nr_leaves(req);
	if (!leaves || leaves > threshold || !rvtlb_flushes_by_address(machine))
		return;

	plan->start = req->start & -req->stride;
	plan->stride = req->stride;
	plan->count = leaves;
	plan->sinval = rvtlb_use_sinval(leaves, settings, machine);
}

/**
 * rvtlb_plan_targets() - choose the harts on which a request cannot be deferred
 * @req: the request
 *
 * Return: The harts that are running the mm, if only leaf entries of user addresses have
 * changed; the harts that hold it in satp, if its tables may have changed; otherwise all harts.
 */
static inline enum rvtlb_targets rvtlb_plan_targets(const struct rvtlb_request *req)
{
	if (!req->mm || rvtlb_has_kernel_addresses(req))
		return RVTLB_TO_ALL;
	/* This call only hastens the end of a batch, which has nothing but leaves in it. */
	if (req->entry == RVTLB_ENTRY_arch_flush_tlb_batched_pending)
		return RVTLB_TO_RUNNING;
	return rvtlb_nr_leaves(req) ? RVTLB_TO_RUNNING : RVTLB_TO_HOLDERS;
}

/**
 * rvtlb_plan_transport() - choose what carries a flush to other harts
 * @settings: for the transport knob
 * @machine: the machine
 * @may_ipi: whether the caller can wait for an IPI
 *
 * To wait for an IPI with interrupts off can deadlock. On a machine that flushes
 * through SBI, callers have never had to care, so some do flush like that.
 *
 * Return: RVTLB_VIA_SBI or RVTLB_VIA_IPI; RVTLB_VIA_KERNEL for those callers.
 */
static inline enum rvtlb_transport rvtlb_plan_transport(const struct rvtlb_settings *settings,
							const struct rvtlb_machine *machine,
							bool may_ipi)
{
	bool ipi = settings->transport == RVTLB_TRANSPORT_AUTO ?
		   machine->kernel_uses_ipi : settings->transport == RVTLB_TRANSPORT_IPI;

	if (!ipi)
		return RVTLB_VIA_SBI;
	return may_ipi ? RVTLB_VIA_IPI : RVTLB_VIA_KERNEL;
}

/**
 * rvtlb_plan_overlaps() - whether the sender's own fence goes with the remote call
 * @plan: the fences
 * @transport: of that call
 * @settings: for the fence knob
 *
 * It then runs while the sender waits for the others. But the firmware would
 * turn a range into a full flush, and knows nothing of the fence knob.
 *
 * Return: true if the transport would execute just what the sender would.
 */
static inline bool rvtlb_plan_overlaps(const struct rvtlb_plan *plan,
				       enum rvtlb_transport transport,
				       const struct rvtlb_settings *settings)
{
	if (transport != RVTLB_VIA_SBI)
		return transport == RVTLB_VIA_IPI;
	return settings->fence == RVTLB_FENCE_AUTO && plan->count * plan->stride <= PAGE_SIZE;
}

/**
 * rvtlb_plan_for_one_call() - make some plans fit into one remote call
 * @plans: the plans
 * @transport: of that call
 *
 * An SBI call names one address space, and a batch must not make more calls than
 * the kernel's does. So over SBI several plans become one flush of everything.
 */
static inline void rvtlb_plan_for_one_call(struct rvtlb_plans *plans,
					   enum rvtlb_transport transport)
{
	if (transport != RVTLB_VIA_SBI || plans->count == 1)
		return;
	plans->count = 1;
	plans->each[0] = (struct rvtlb_plan) { .asid = RVTLB_NO_ASID };
}

/**
 * rvtlb_plan_huge_stride() - the stride for hugetlb pages of one size
 * @page_shift: of that size
 *
 * A size between two table levels is a NAPOT page: several entries of the lower
 * level, each of which needs a fence.
 *
 * Return: How many bytes one entry maps.
 */
static inline unsigned long rvtlb_plan_huge_stride(unsigned int page_shift)
{
	return 1UL << (page_shift - (page_shift - PAGE_SHIFT) % RVTLB_TABLE_SHIFT);
}

#endif

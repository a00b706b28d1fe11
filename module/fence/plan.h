/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Planning: a request, the settings and the machine decide the fences, who gets
 * them at once, and how they get there. Every function here is pure, and so works
 * in any context; tests/host/plan.c tries all of it.
 */
#ifndef RVTLB_PLAN_H
#define RVTLB_PLAN_H

#include <linux/minmax.h>
#include <asm/page.h>
#include <rvtlb/knobs.h>

#include "fence/request.h"

#define RVTLB_TABLE_SHIFT	9

/* The target harts, which must fence before a flush returns. The others' flush can be deferred. */
enum rvtlb_targets {
	RVTLB_TO_RUNNING,	/* the harts that are running the address space */
	RVTLB_TO_HOLDERS,	/* the harts that hold it in satp, even in lazy TLB mode */
	RVTLB_TO_ALL,
};

/**
 * struct rvtlb_plan - the fences that each hart has to execute
 * @asid: their ASID operand, or RVTLB_NO_ASID
 * @start: the first address
 * @stride: the distance from one address to the next
 * @count: how many addresses; 0 for a full flush, which is one fence with no address
 * @sinval: the addresses get sinval.vma, and not sfence.vma
 * @targets: the harts that must execute them at once
 * @next: more fences, or NULL. A tracked batch has a plan for each address space.
 */
struct rvtlb_plan {
	unsigned long asid;
	unsigned long start;
	unsigned long stride;
	unsigned long count;
	bool sinval;
	enum rvtlb_targets targets;
	struct rvtlb_plan *next;
};

#define RVTLB_MAX_PLANS		4

#define for_each_plan(plan, first)	for ((plan) = (first); (plan); (plan) = (plan)->next)

/* What carries a flush to the other harts. */
enum rvtlb_transport {
	RVTLB_VIA_LOCAL,	/* nothing: no other hart is interrupted */
	RVTLB_VIA_SBI,
	RVTLB_VIA_IPI,
	RVTLB_VIA_KERNEL,	/* the kernel's own code does the flush */
	RVTLB_NR_TRANSPORTS
};

/* As in the kernel, an empty range still flushes the address that it names. */
static __always_inline unsigned long rvtlb_last_byte(const struct rvtlb_request *req)
{
	return req->start + req->size - !!req->size;
}

/*
 * The first safety rule: whether @req has a range that takes in addresses of the
 * kernel, which has the upper half in every paging mode. Those entries are global,
 * so a fence with an ASID would leave them, and every hart is using them.
 */
static __always_inline bool rvtlb_has_kernel_addresses(const struct rvtlb_request *req)
{
	unsigned long last = rvtlb_last_byte(req);

	return unlikely(last < req->start || (long)last < 0) && req->size != RVTLB_NO_RANGE;
}

/*
 * How many leaf entries @req is about, or 0 if that is unknown: it says that it has freed
 * tables, its range wraps, or its stride is impossible.
 */
static __always_inline unsigned long rvtlb_nr_leaves(const struct rvtlb_request *req)
{
	unsigned long last = rvtlb_last_byte(req), stride = req->stride;

	if (req->freed_tables || unlikely(last < req->start))
		return 0;
	if (unlikely(stride < PAGE_SIZE || stride & (stride - 1)))
		return 0;
	return (last - (req->start & -stride)) / stride + 1;
}

/*
 * The second safety rule: whether page tables may have changed along with that many @leaves. Then
 * a hart that only holds the address space may be walking those tables. No fence by address will
 * do either, which is why no threshold is above RVTLB_MAX_THRESHOLD.
 */
static __always_inline bool rvtlb_may_change_tables(unsigned long leaves)
{
	return !leaves || leaves > RVTLB_MAX_THRESHOLD;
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
 * struct rvtlb_limits - all that the settings and the machine have to say about fences
 * @asid_bits: are or'ed into each ASID operand: none, or RVTLB_NO_ASID
 * @threshold: as the knob, for rvtlb_threshold(); but 0 where an erratum forbids addresses
 * @fault_threshold: the same for the fences after a fault
 * @min_sinval: the fewest addresses that get sinval.vma
 * @transport: RVTLB_VIA_SBI or RVTLB_VIA_IPI, for a caller that can use either
 * @full_kernel_ranges: a hart may have cached the lack of a table, which is no leaf entry
 */
struct rvtlb_limits {
	unsigned long asid_bits, threshold, fault_threshold, min_sinval;
	enum rvtlb_transport transport;
	bool full_kernel_ranges;
};

static inline struct rvtlb_limits rvtlb_plan_limits(const struct rvtlb_settings *settings,
						    const struct rvtlb_machine *machine)
{
	bool ipi = settings->transport == RVTLB_TRANSPORT_AUTO ?
		   machine->kernel_uses_ipi : settings->transport == RVTLB_TRANSPORT_IPI;
	struct rvtlb_limits limits = {
		.asid_bits = rvtlb_plan_asid(0, machine), .min_sinval = RVTLB_TABLE_ENTRIES,
		.transport = ipi ? RVTLB_VIA_IPI : RVTLB_VIA_SBI,
		.full_kernel_ranges = machine->vmap_flushes,
	};

	if (!rvtlb_flushes_by_address(machine))
		return limits;

	limits.threshold = settings->threshold;
	/* A fault meets "off" only while the text patch goes in or comes out. */
	limits.fault_threshold = settings->fault_threshold == RVTLB_FAULT_SAME ? limits.threshold :
		min_t(unsigned int, settings->fault_threshold, RVTLB_MAX_THRESHOLD);

	/* For one address the brackets cost more than they save. */
	if (settings->fence == RVTLB_FENCE_AUTO && machine->svinval)
		limits.min_sinval = 2;
	else if (settings->fence == RVTLB_FENCE_SINVAL)
		limits.min_sinval = 1;
	return limits;
}

/**
 * rvtlb_plan_targets() - choose the harts on which a request cannot be deferred
 * @req: the request
 * @leaves: from rvtlb_nr_leaves()
 *
 * Return: The harts that are running the mm, if only leaf entries of user addresses have
 * changed; the harts that hold it in satp, if its tables may have changed; otherwise all harts.
 */
static __always_inline enum rvtlb_targets rvtlb_plan_targets(const struct rvtlb_request *req,
							     unsigned long leaves)
{
	if (!rvtlb_has_mm(req) || rvtlb_has_kernel_addresses(req))
		return RVTLB_TO_ALL;
	/* This call only hastens the end of a batch, which has nothing but leaves in it. */
	if (req->entry == RVTLB_ENTRY_arch_flush_tlb_batched_pending)
		return RVTLB_TO_RUNNING;
	return rvtlb_may_change_tables(leaves) ? RVTLB_TO_HOLDERS : RVTLB_TO_RUNNING;
}

/**
 * rvtlb_plan_fences() - choose the fences for a request, and its target harts
 * @plan: the result
 * @req: the request
 * @asid: of its address space, or RVTLB_NO_ASID
 * @threshold: the most entries to flush by address, as one of @limits gives it
 * @limits: of the settings and the machine
 *
 * It is a full flush, unless nothing speaks against addresses.
 */
static __always_inline void
rvtlb_plan_fences(struct rvtlb_plan *plan, const struct rvtlb_request *req, unsigned long asid,
		  unsigned long threshold, const struct rvtlb_limits *limits)
{
	unsigned long count = rvtlb_nr_leaves(req);
	enum rvtlb_targets targets = rvtlb_plan_targets(req, count);

	if (rvtlb_has_kernel_addresses(req)) {
		asid = RVTLB_NO_ASID;
		if (limits->full_kernel_ranges)
			count = 0;
	}
	if (unlikely(count > threshold))
		count = 0;

	*plan = (struct rvtlb_plan) {
		.asid = asid | limits->asid_bits, .start = req->start & -req->stride,
		.stride = req->stride, .count = count, .sinval = count >= limits->min_sinval,
		.targets = targets, .next = NULL,
	};
}

/**
 * rvtlb_plan_for_one_call() - make some plans fit into one remote call
 * @plan: the first
 * @transport: of that call
 *
 * An SBI call names one address space, and a batch must not make more calls than
 * the kernel's does. So over SBI several plans become one flush of everything.
 */
static inline void rvtlb_plan_for_one_call(struct rvtlb_plan *plan, enum rvtlb_transport transport)
{
	if (transport == RVTLB_VIA_SBI && plan->next)
		*plan = (struct rvtlb_plan) { .asid = RVTLB_NO_ASID };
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

// SPDX-License-Identifier: GPL-2.0-only
/*
 * A board's clock may tick only once a microsecond. So a local fence is repeated between
 * two readings, and the times of several remote flushes are added up.
 */

#include <linux/delay.h>
#include <linux/sched.h>
#include <linux/string.h>
#include <linux/timekeeping.h>
#include <linux/vmalloc.h>
#include <rvtlb/rules.h>

#include "fence/costs.h"
#include "fence/fence.h"
#include "fence/masks.h"
#include "fence/remote.h"

#define REPEATS		64
#define RUN		16	/* addresses in a plan, and pages in a refill; any TLB holds them */
#define CALLS		8
#define REST_US		500	/* before each remote flush, for its targets to go idle again */

#define PRIMITIVE_ID(id, name)		id,
#define PRIMITIVE_NAME(id, name)	name,
enum primitive { RVTLB_PRIMITIVES(PRIMITIVE_ID) };
static const char * const names[] = { RVTLB_PRIMITIVES(PRIMITIVE_NAME) };

/* Time REPEATS rounds of a plan, or with NULL of fence.i, each followed by reading @pages. */
static s64 time_local(const struct rvtlb_plan *plan, const char *pages, unsigned long stride)
{
	unsigned long flags;
	unsigned int i, page;
	u64 start, end;

	local_irq_save(flags);
	start = ktime_get_mono_fast_ns();
	for (i = 0; i < REPEATS; i++) {
		if (plan)
			rvtlb_fence(plan);
		else
			rvtlb_fence_i();
		for (page = 0; pages && page < RUN; page++)
			(void)READ_ONCE(pages[page * stride]);
	}
	end = ktime_get_mono_fast_ns();
	local_irq_restore(flags);
	return (end - start) * PSEC_PER_NSEC / REPEATS;
}

/* After a full flush, the same number of cache lines is read from many pages, and from one. */
static int time_refill(const struct rvtlb_plan *everything, s64 *picoseconds)
{
	char *pages = vzalloc(RUN * PAGE_SIZE);

	if (!pages)
		return -ENOMEM;
	time_local(everything, pages, PAGE_SIZE + L1_CACHE_BYTES);
	*picoseconds = time_local(everything, pages, PAGE_SIZE + L1_CACHE_BYTES);
	*picoseconds -= time_local(everything, pages, L1_CACHE_BYTES);
	*picoseconds /= RUN - 1;
	vfree(pages);
	return 0;
}

/* Returns 0 if there is no target, or if the firmware refuses. */
static s64 time_remote(const struct rvtlb_plan *plan, enum rvtlb_transport transport,
		       const struct cpumask *harts)
{
	struct cpumask others;
	bool done = true;
	u64 total = 0;
	int i;

	for (i = 0; done && i < CALLS; i++) {
		usleep_range(REST_US, REST_US + 1);
		preempt_disable();
		done = rvtlb_other_harts(&others, harts);
		total -= ktime_get_mono_fast_ns();
		done = done && rvtlb_remote_fence(plan, transport, &others) == transport;
		total += ktime_get_mono_fast_ns();
		preempt_enable();
	}
	return done ? total * PSEC_PER_NSEC / CALLS : 0;
}

static const char *unsupported(enum primitive primitive, const struct rvtlb_machine *machine)
{
	switch (primitive) {
	case BY_ADDRESS:
		return rvtlb_threshold_unsupported(machine);
	case BY_ASID:
		if (rvtlb_plan_asid(0, machine) == RVTLB_NO_ASID)
			return "no fence names an ASID on this machine";
		return NULL;
	case SINVAL:
		return rvtlb_sinval_unsupported(machine);
	case BY_SBI:
		return machine->sbi_rfence ? NULL : rvtlb_sbi_unsupported(machine);
	case BY_IPI:
		return rvtlb_ipi_unsupported(machine);
	default:
		return NULL;
	}
}

int rvtlb_cost(const char *name, const struct cpumask *harts, s64 *picoseconds,
	       struct rvtlb_error *why)
{
	struct rvtlb_plan plan = {
		.asid = rvtlb_plan_asid(rvtlb_asid(current->mm), &rvtlb_machine),
		.start = PAGE_ALIGN(current->mm->brk), .stride = PAGE_SIZE,
	};
	int primitive = match_string(names, ARRAY_SIZE(names), name);
	const char *reason;

	if (primitive < 0)
		return rvtlb_refuse(why, -EINVAL, "no such primitive");
	reason = unsupported(primitive, &rvtlb_machine);
	if (reason)
		return rvtlb_refuse(why, -EOPNOTSUPP, "%s", reason);

	if (primitive == BY_SBI || primitive == BY_IPI) {
		plan.count = rvtlb_flushes_by_address(&rvtlb_machine);
		*picoseconds = time_remote(&plan,
					   primitive == BY_SBI ? RVTLB_VIA_SBI : RVTLB_VIA_IPI,
					   harts);
		return *picoseconds ? 0 : rvtlb_refuse(why, -EOPNOTSUPP, "no other hart took it");
	}

	if (primitive == EVERYTHING || primitive == REFILL)
		plan.asid = RVTLB_NO_ASID;
	if (primitive == REFILL)
		return time_refill(&plan, picoseconds);

	plan.sinval = primitive == SINVAL;
	plan.count = primitive == BY_ADDRESS || primitive == SINVAL ? RUN : 0;
	*picoseconds = time_local(primitive == FENCE_I ? NULL : &plan, NULL, 0) / (plan.count ?: 1);
	return 0;
}

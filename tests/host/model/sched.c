// SPDX-License-Identifier: GPL-2.0-only

#include "base/machine.h"
#include "flush/state.h"
#include "lazy/track.h"
#include "lazy/lazy.h"
#include "model.h"

#define NR_ASIDS	8	/* few, so that they roll over all the time */
#define GENERATION	(SATP_ASID_MASK + 1)

/* Of one group, as its mask. */
static unsigned long deferred_in(const struct rvtlb_group *group, unsigned long asid)
{
	const struct rvtlb_bucket *bucket;
	unsigned long found = 0;

	if (!group->stale)
		return 0;
	for (unsigned long each = 0; each < (rvtlb_machine.asid_bits ? NR_ASIDS : 1); each++)
		if (asid == X0 || asid == each)
			found |= group->stale[each];
	for_each_bucket(bucket, group)
		for (int i = 0; i < RVTLB_DEFERRED_RANGES; i++)
			if (asid == X0 || asid == bucket->ranges[i].asid)
				found |= bucket->ranges[i].harts;
	return found;
}

/* No other hart gets to run meanwhile. */
unsigned long harts_with_deferred(unsigned long asid)
{
	struct cpumask found;

	for (size_t word = 0; word < ARRAY_SIZE(found.bits); word++)
		found.bits[word] = deferred_in(&rvtlb_groups[word], asid);
	return harts_of(&found);
}

/* Context switches. */

static unsigned long generation = GENERATION;
static const struct table *asid_owners[NR_ASIDS];
static struct cpumask must_flush_all;

/* The generation as of the last switch that has returned, and as each hart began its own. */
static unsigned long settled_generation = GENERATION, known_generation[nr_cpu_ids];

/* An address space that some hart has loaded keeps its ASID. All flush at their next switch. */
static void roll_over(void)
{
	totals->rollovers += !!harts_with_deferred(X0);
	if (known_generation[this_hart] == generation)
		known_generation[this_hart] += GENERATION;
	generation += GENERATION;
	memset(asid_owners, 0, sizeof(asid_owners));
	for (int hart = 0; hart < nr_cpu_ids; hart++) {
		const struct space *space = harts[hart].loaded;

		drain(hart);
		asid_owners[space->mm.context.id % GENERATION] = space->root;
		__cpumask_set_cpu(hart, &must_flush_all);
	}
}

static void renew_asid(struct space *space)
{
	unsigned long asid = space->mm.context.id % GENERATION;

	while (asid_owners[asid] != space->root) {
		for (asid = NR_ASIDS - 1; asid && asid_owners[asid]; asid--)
			;
		if (!asid) {
			roll_over();
			continue;
		}
		asid_owners[asid] = space->root;
		totals->reuses += !!harts_with_deferred(asid);
	}
	space->mm.context.id = generation | asid;
}

/*
 * Where the kernel flushes straight after writing satp, the two are one step here. But under
 * lazy the hart may have no freed table for the new ASID in between, unless another hart has
 * made the rollover during the call.
 */
void stock_switch_mm(struct mm_struct *prev, struct mm_struct *next)
{
	bool has_asids = rvtlb_machine.asid_bits;
	struct space *space = (struct space *)next;

	if (prev == next)
		return;

	step();
	__cpumask_set_cpu(this_hart, &next->harts);
	if (!has_asids) {
		__cpumask_clear_cpu(this_hart, &prev->harts);
		tlb_fence(this_hart, X0, 0);
	} else if (space != &boot_space) {
		renew_asid(space);
	}

	me->loaded = space;
	if (!has_asids || cpumask_test_cpu(this_hart, &must_flush_all)) {
		if (has_asids && known_generation[this_hart] == generation)
			tlb_check_tables(next->context.id & SATP_ASID_MASK);
		if (has_asids)
			tlb_fence(this_hart, X0, X0);
		__cpumask_clear_cpu(this_hart, &must_flush_all);
		drain(this_hart);
		me->satp = space;
	} else {
		WRITE_ONCE(me->satp, space);
	}
	step();
	if (cpumask_test_cpu(this_hart, &next->icache_stale))
		icache_fence(this_hart);
	__cpumask_clear_cpu(this_hart, &next->icache_stale);
}

unsigned long read_satp(void)
{
	return (unsigned long)READ_ONCE(me->satp);
}

unsigned long swap_satp(unsigned long space)
{
	unsigned long old = read_satp();

	WRITE_ONCE(me->satp, space);
	step();
	return old;
}

static void load_space(struct space *space)
{
	bool lazy = rvtlb_current()->policy.defers && this_cpu_ptr(&rvtlb_harts)->bit;
	bool changes = &space->mm != me->task.active_mm;
	unsigned long code_due = space->code_due_on_arrival;

	known_generation[this_hart] = lazy ? settled_generation : 0;
	CALL_HOOKED(&rvtlb_switch_hooks, 0, switch_mm, me->task.active_mm, &space->mm, NULL);
	step();
	step();
	drain(this_hart);
	if (changes)
		settled_generation = max(settled_generation, space->mm.context.id & -GENERATION);
	icache_check_arrival(space, code_due);
	if (me->satp != space)
		fail("wrong tables: hart %u is left parked, with %s", this_hart, describe_setup());
	me->task.active_mm = &space->mm;
}

/* What switch_to.S does. The kernel's function only changes registers. */
struct task_struct *rvtlb___switch_to(struct task_struct *prev, struct task_struct *next)
{
	rvtlb_before_switch_to(prev, next);
	return prev;
}

/* Switch to a task of @next or, given NULL, to a kernel thread in lazy TLB mode. */
void switch_to(struct space *next)
{
	struct task_struct task = { .mm = next ? &next->mm : NULL };
	struct space *prev = me->uses;

	if (next)
		next->users++;
	set_irqs_disabled(true);
	drain(this_hart);
	me->switching = true;
	task.flags = !next && one_in(2) ? PF_IDLE : 0;
	/* perf can still read the last task's memory here. */
	step();
	step();
	me->uses = NULL;
	if (next)
		load_space(next);
	CALL_HOOKED(&rvtlb_switch_hooks, 1, rvtlb___switch_to, &me->task, &task);
	me->task.mm = task.mm;
	me->uses = next;
	me->switching = false;
	tlb_check(this_hart);
	icache_check(this_hart);
	set_irqs_disabled(false);
	if (prev)
		prev->users--;
}

/*
 * With PREEMPT_RT a kernel thread can run in the middle of exec. It borrows the new address
 * space, so the scheduler then switches from that to the same.
 */
static void preempt_exec(struct space *next)
{
	struct task_struct thread = { .flags = one_in(2) ? PF_IDLE : 0 };

	totals->preempted_execs++;
	set_irqs_disabled(true);
	CALL_HOOKED(&rvtlb_switch_hooks, 1, rvtlb___switch_to, &me->task, &thread);
	me->task.mm = NULL;
	set_irqs_disabled(false);
	for (int turns = 16; turns; turns--)
		relax();

	set_irqs_disabled(true);
	CALL_HOOKED(&rvtlb_switch_hooks, 0, switch_mm, &next->mm, &next->mm, NULL);
	me->task.mm = &next->mm;
	/* perf may read memory through the old tables. */
	me->switching = true;
	me->uses = me->satp != &boot_space ? me->satp : NULL;
	tlb_check(this_hart);
	step();
	step();
	me->uses = NULL;
	me->switching = false;
	set_irqs_disabled(false);
}

/*
 * From a kernel thread. It names its new address space with interrupts on, and then loads it.
 * A hart lingers in between if it is parked, or if its tracking is about to start.
 */
void exec(struct space *next)
{
	bool starting = rvtlb_switch_hooks.state == RVTLB_HOOKED &&
			!this_cpu_ptr(&rvtlb_harts)->bit;
	struct mm_struct *prev = me->task.active_mm;

	next->users++;
	preempt_disable();
	me->task.mm = &next->mm;
	me->task.active_mm = &next->mm;
	if (one_in(4))
		preempt_exec(next);
	for (int turns = starting ? 512 : me->satp == me->loaded ? 1 : 64; turns; turns--)
		relax();
	set_irqs_disabled(true);
	me->task.active_mm = prev;
	load_space(next);
	me->uses = next;
	set_irqs_disabled(false);
	preempt_enable();
}

/* Hotplug. Its callbacks run in a kernel thread on the hart that they are about. */

static int (*hart_up)(unsigned int cpu), (*hart_down)(unsigned int cpu);

static void run_callback(int (*callback)(unsigned int cpu))
{
	if (!callback)
		return;
	switch_to(NULL);
	callback(this_hart);
	drain(this_hart);
}

int setup_hotplug(int (*up)(unsigned int cpu), int (*down)(unsigned int cpu))
{
	hart_up = up;
	hart_down = down;
	return 1;
}

/* Tasks can still run on the hart after its callback. */
void go_offline(void)
{
	struct space *last = &spaces[random_below(NR_SPACES)];

	totals->offlinings += !!(harts_with_deferred(X0) & BIT(this_hart));
	run_callback(hart_down);
	switch_to(last->dead ? NULL : last);
	switch_to(NULL);
	set_irqs_disabled(true);
	load_space(&boot_space);
	set_irqs_disabled(false);

	wait_for_all_preemptible();
	__cpumask_clear_cpu(this_hart, &online_harts);
	for (int i = 0; i < NR_SPACES; i++)
		if (one_in(2))
			__cpumask_clear_cpu(this_hart, &spaces[i].mm.harts);
}

void come_online(void)
{
	__cpumask_set_cpu(this_hart, &online_harts);
	tlb_fence(this_hart, X0, X0);
	icache_fence(this_hart);
	run_callback(hart_up);
}

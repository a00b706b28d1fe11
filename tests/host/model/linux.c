// SPDX-License-Identifier: GPL-2.0-only
/* What the module finds around it. The stock flushes here are as plain as can be. */

#include "fault/patch.h"
#include "fence/stats.h"
#include "flush/causes.h"
#include "flush/entry.h"
#include "flush/icache.h"
#include "flush/reclaim.h"
#include "hook/back_end.h"
#include "hook/hooks.h"
#include "lazy/follow.h"
#include "lazy/tables.h"
#include "model.h"
#include "text/calls.h"

#define NR_ASIDS	8	/* few, so that they roll over all the time */
#define GENERATION	(SATP_ASID_MASK + 1)

struct cpumask online_harts, dying_harts, no_harts;
struct space spaces[NR_SPACES], kernel_space;
struct tracepoint sched_switch_point = { .name = "sched_switch" };
struct tracepoint cpu_idle_point = { .name = "cpu_idle" };
DEFINE_PER_CPU(struct rvtlb_cpu_counts, rvtlb_cpu_counts);

struct space boot_space;
unsigned long rvtlb_kernel_satp = (unsigned long)&boot_space;

struct task_struct *current_task(void)
{
	return me->reclaimer ?: &me->task;
}

/* Nobody watches, and so the flush path may not ask for a cause. */
unsigned long rvtlb_nr_watches;

void rvtlb_causes_add(enum rvtlb_stat stat, u64 n)
{
	fail("a cause was looked up for nobody");
}

void rvtlb_causes_add_request(unsigned long size, unsigned int interrupted, unsigned int spared)
{
	fail("a cause was looked up for nobody");
}

/* The firmware: it goes page by page up to its limit, and sometimes refuses. */

static unsigned long firmware_limit;	/* the longest range that it flushes page by page */

static void firmware_fence(struct cpumask targets, unsigned long start, unsigned long size,
			   unsigned long asid)
{
	unsigned int hart;

	if (size > firmware_limit)
		size = X0;

	barrier_full();
	for_each_cpu(hart, &targets) {
		step();
		drain(hart);
		if (size == X0)
			tlb_fence(hart, X0, asid);
		for (unsigned long at = 0; size != X0 && at < size; at += PAGE_SIZE) {
			tlb_fence(hart, start + at, asid);
			/* Nothing is mapped between the slots of a range this long. */
			if (size >= PMD_SIZE)
				at += PMD_SIZE - PAGE_SIZE;
		}
	}
}

static void firmware_fence_i(struct cpumask targets)
{
	unsigned int hart;

	barrier_full();
	for_each_cpu(hart, &targets) {
		step();
		icache_fence(hart);
	}
}

static bool firmware_refuses(const struct cpumask *mask)
{
	bool refuses = one_in(50);

	if (!*mask->bits || *mask->bits & ~*online_harts.bits)
		fail("an SBI call for no hart or a stopped one, with %s", describe_setup());
	totals->sbi_errors += refuses;
	return refuses;
}

int sbi_remote_sfence_vma_asid(const struct cpumask *mask, unsigned long start,
			       unsigned long size, unsigned long asid)
{
	if (firmware_refuses(mask))
		return -EINVAL;
	firmware_fence(*mask, start, size, asid);
	return 0;
}

int sbi_remote_fence_i(const struct cpumask *mask)
{
	if (firmware_refuses(mask))
		return -EINVAL;
	firmware_fence_i(*mask);
	return 0;
}

struct sbiret sbi_fence_all_harts(int function, unsigned long base, unsigned long size)
{
	check(base == X0);
	if (function == SBI_EXT_RFENCE_REMOTE_FENCE_I)
		firmware_fence_i(online_harts);
	else
		firmware_fence(online_harts, 0, size, X0);
	return (struct sbiret) { };
}

/* The stock kernel's flushes. */

static void stock_flush(struct mm_struct *mm)
{
	barrier_full();
	if (mm)
		firmware_fence(mm->harts, 0, X0, mm->context.id & SATP_ASID_MASK);
	else
		firmware_fence(online_harts, 0, X0, X0);
}

static void stock_flush_vma(struct vm_area_struct *vma)
{
	stock_flush(vma->vm_mm);
}

static void stock_flush_kernel(void)
{
	stock_flush(NULL);
}

static void stock_flush_icache(struct mm_struct *mm, bool local)
{
	local_flush_icache_all();
	*mm->icache_stale.bits = ~BIT(this_hart);
	step();
	if (!local || mm != current->active_mm)
		firmware_fence_i(mm->harts);
}

void flush_icache_all(void)
{
	firmware_fence_i(online_harts);
}

static void stock_flush_icache_pte(pte_t pte)
{
	if (test_bit(PG_dcache_clean, &pte->page.flags))
		return;
	flush_icache_all();
	set_bit(PG_dcache_clean, &pte->page.flags);
}

void flush_tlb_page(struct vm_area_struct *vma, unsigned long addr)
{
	CALL(flush_tlb_page, vma, addr);
}

void flush_tlb_all(void)
{
	CALL(flush_tlb_all);
}

static pte_t stock_ptep_clear_flush(struct vm_area_struct *vma, unsigned long addr, pte_t *slot)
{
	pte_t pte = ptep_get_and_clear(vma->vm_mm, addr, slot);

	flush_tlb_page(vma, addr);
	return pte;
}

static void do_nothing(void)
{
}

static bool stock_should_defer(void)
{
	return true;
}

static void stock_batch_add(struct arch_tlbflush_unmap_batch *batch, struct mm_struct *mm)
{
	barrier_full();
	cpumask_or(&batch->cpumask, &batch->cpumask, &mm->harts);
}

static void stock_batch_flush(struct arch_tlbflush_unmap_batch *batch)
{
	firmware_fence(batch->cpumask, 0, X0, X0);
	cpumask_clear(&batch->cpumask);
}

/* Context switches. */

static bool has_asids;
static unsigned long generation = GENERATION;
static const struct table *asid_owners[NR_ASIDS];
static struct cpumask must_flush_all;

/* An address space that some hart has loaded keeps its ASID. All flush at their next switch. */
static void roll_over(void)
{
	totals->rollovers++;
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
		if (asid)
			asid_owners[asid] = space->root;
		else
			roll_over();
	}
	space->mm.context.id = generation | asid;
}

/* Where the kernel flushes straight after writing satp, the two are one step here. */
static void stock_switch_mm(struct mm_struct *prev, struct mm_struct *next)
{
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

unsigned long swap_satp(unsigned long space)
{
	unsigned long old = (unsigned long)READ_ONCE(me->satp);

	WRITE_ONCE(me->satp, space);
	step();
	return old;
}

void idle(void)
{
	void (*probe)(void *data, unsigned int state, unsigned int cpu) = cpu_idle_point.probe;

	set_irqs_disabled(true);
	if (probe && probe == cpu_idle_point.probe)
		probe(NULL, 1, this_hart);
	set_irqs_disabled(false);
}

static void load_space(struct space *space)
{
	CALL_HOOKED(&rvtlb_switch_hooks, 0, switch_mm, me->task.active_mm, &space->mm, NULL);
	step();
	step();
	drain(this_hart);
	if (me->satp != space)
		fail("wrong tables: hart %u is left parked, with %s", this_hart, describe_setup());
	me->task.active_mm = &space->mm;
}

/* To a task of @next, or with NULL to one that borrows whatever is in satp. */
void switch_to(struct space *next)
{
	void (*probe)(void *data, bool preempt, struct task_struct *prev, struct task_struct *next,
		      unsigned int state);
	struct task_struct *task = &me->successor;
	struct space *prev = me->uses;

	if (next)
		next->users++;
	set_irqs_disabled(true);
	drain(this_hart);
	me->switching = true;
	*task = (struct task_struct) { .mm = next ? &next->mm : NULL };
	probe = sched_switch_point.probe;
	if (probe)
		probe(NULL, false, &me->task, task, 0);
	/* perf can still read the last task's memory here. */
	step();
	step();
	me->uses = NULL;
	task->on_cpu = 1;
	if (next)
		load_space(next);
	me->task.mm = task->mm;
	me->uses = next;
	me->switching = false;
	tlb_check(this_hart);
	icache_check(this_hart);
	set_irqs_disabled(false);
	if (prev)
		prev->users--;
}

/* Hotplug. Its callbacks run in a kernel thread on the hart that they are about. */

static int (*hart_up)(unsigned int cpu), (*hart_down)(unsigned int cpu);
static int (*pending_work[nr_cpu_ids])(unsigned int cpu);

void run_pending_work(void)
{
	if (!pending_work[this_hart])
		return;
	switch_to(NULL);
	pending_work[this_hart](this_hart);
	drain(this_hart);
	pending_work[this_hart] = NULL;
}

static void run_on(unsigned int hart, int (*work)(unsigned int cpu))
{
	for (pending_work[hart] = work; pending_work[hart]; relax())
		run_pending_work();
}

int setup_hotplug(int (*up)(unsigned int cpu), int (*down)(unsigned int cpu))
{
	unsigned int hart;

	for_each_online_cpu(hart)
		run_on(hart, up);
	hart_up = up;
	hart_down = down;
	return 1;
}

void cpuhp_remove_state(int state)
{
	unsigned int hart;

	for_each_online_cpu(hart)
		run_on(hart, hart_down);
	hart_up = NULL;
	hart_down = NULL;
}

/* Tasks can still run on the hart after its callback. */
void go_offline(void)
{
	struct space *last = &spaces[random_below(NR_SPACES)];

	__cpumask_set_cpu(this_hart, &dying_harts);
	run_on(this_hart, hart_down);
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
	totals->offlinings++;
}

void come_online(void)
{
	__cpumask_clear_cpu(this_hart, &dying_harts);
	__cpumask_set_cpu(this_hart, &online_harts);
	tlb_fence(this_hart, X0, X0);
	icache_fence(this_hart);
	run_on(this_hart, hart_up);
}

/* Hooks. */

static bool inside[nr_cpu_ids][RVTLB_MAX_HOOKS];

/* Every function is found, and no hook is a kprobe. */
struct rvtlb_extent rvtlb_function(const char *name)
{
	if (!strcmp(name, "flush_tlb_page"))
		return (struct rvtlb_extent) { (unsigned long)flush_tlb_page, 1 };
	if (!strcmp(name, "flush_tlb_all"))
		return (struct rvtlb_extent) { (unsigned long)flush_tlb_all, 1 };
	return (struct rvtlb_extent) {
		strcmp(name, "try_to_unmap_one") ? IN_FAULT : IN_TRY_TO_UNMAP, 1
	};
}

struct rvtlb_extent rvtlb_find_callee(struct rvtlb_extent caller, bool (*matches)(const char *name))
{
	return (struct rvtlb_extent) { };
}

const char *rvtlb_hooks_obstacle(const struct rvtlb_hook_set *set)
{
	return NULL;
}

struct rvtlb_extent rvtlb_function_body(struct rvtlb_extent function)
{
	return function;
}

int rvtlb_hooks_add(struct rvtlb_hook_set *set, void *const *replacements, struct rvtlb_error *why)
{
	return rvtlb_hook_set_find(set, replacements, why);
}

int rvtlb_hooks_arm(struct rvtlb_hook_set *set, struct rvtlb_error *why)
{
	step();
	set->state = RVTLB_HOOKED;
	return 0;
}

void rvtlb_hooks_disarm(struct rvtlb_hook_set *set)
{
	struct rvtlb_hook *hook;

	set->state = RVTLB_UNHOOKED;
	for (int hart = 0; hart < nr_cpu_ids; hart++)
		for_each_hook(hook, set)
			while (inside[hart][hook->index])
				relax();
}

bool faults_are_patched;

int rvtlb_fault_patch_arm(struct rvtlb_error *why)
{
	wait_for_all_preemptible();
	faults_are_patched = true;
	return 0;
}

void rvtlb_fault_patch_disarm(void)
{
	if (faults_are_patched)
		wait_for_all_preemptible();
	faults_are_patched = false;
}

void *enter_hook(const struct rvtlb_hook_set *set, unsigned int nth)
{
	if (set->state != RVTLB_HOOKED)
		return set->hooks[nth].original;
	inside[this_hart][set->hooks[nth].index] = true;
	return set->hooks[nth].replacement;
}

void leave_hook(const struct rvtlb_hook_set *set, unsigned int nth)
{
	inside[this_hart][set->hooks[nth].index] = false;
}

static void provide(struct rvtlb_hook *hook, void *original)
{
	rvtlb_hook_provide_original(hook, (unsigned long)original);
	rvtlb_hook_watch(hook, 0, 0);
}

/* The stock functions ignore the arguments that they have no use for. */
void linux_boot(bool with_asids)
{
	static void * const stock[RVTLB_NR_ENTRIES] = {
		[RVTLB_ENTRY_flush_tlb_mm_range] = stock_flush,
		[RVTLB_ENTRY_flush_tlb_mm] = stock_flush,
		[RVTLB_ENTRY_arch_flush_tlb_batched_pending] = stock_flush,
		[RVTLB_ENTRY_flush_tlb_page] = stock_flush_vma,
		[RVTLB_ENTRY_flush_tlb_range] = stock_flush_vma,
		[RVTLB_ENTRY_flush_pmd_tlb_range] = stock_flush_vma,
		[RVTLB_ENTRY_flush_pud_tlb_range] = stock_flush_vma,
		[RVTLB_ENTRY_flush_tlb_kernel_range] = stock_flush_kernel,
		[RVTLB_ENTRY_flush_tlb_all] = stock_flush_kernel,
		[RVTLB_ENTRY_arch_tlbbatch_should_defer] = stock_should_defer,
		[RVTLB_ENTRY_arch_tlbbatch_add_pending] = stock_batch_add,
		[RVTLB_ENTRY_arch_tlbbatch_flush] = stock_batch_flush,
	};
	struct rvtlb_error why;

	check(!rvtlb_entries_init(&why) && !rvtlb_follow_init(&why) && !rvtlb_icache_init(&why));
	check(!rvtlb_reclaim_init(&why));
	for (int id = 0; id < RVTLB_NR_ENTRIES; id++)
		provide(&rvtlb_entries[id], stock[id]);
	provide(rvtlb_switch_hooks.hooks, stock_switch_mm);
	provide(&rvtlb_icache_hooks.hooks[RVTLB_ICACHE_MM], stock_flush_icache);
	provide(&rvtlb_icache_hooks.hooks[RVTLB_ICACHE_PTE], stock_flush_icache_pte);
	for (int id = 0; id < RVTLB_NR_RECLAIM_HOOKS; id++)
		provide(&rvtlb_reclaim_hooks.hooks[id], do_nothing);
	provide(&rvtlb_reclaim_hooks.hooks[RVTLB_RECLAIM_CLEAR], stock_ptep_clear_flush);

	has_asids = with_asids;
	firmware_limit = one_in(4) ? PAGE_SIZE : X0;
	boot_space.root = calloc(1, sizeof(struct table));
	kernel_space.root = calloc(1, sizeof(struct table));
	for (int i = 0; i < NR_SPACES; i++)
		spaces[i].root = calloc(1, sizeof(struct table));
	for (int hart = 0; hart < nr_cpu_ids; hart++) {
		harts[hart].satp = &boot_space;
		harts[hart].loaded = &boot_space;
		harts[hart].task.active_mm = &boot_space.mm;
		__cpumask_set_cpu(hart, &online_harts);
	}
}

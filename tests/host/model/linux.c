// SPDX-License-Identifier: GPL-2.0-only
/* What the module finds around it. The stock flushes here are as plain as can be. */

#include "fault/patch.h"
#include "fence/stats.h"
#include "watch/watch.h"
#include "flush/code.h"
#include "flush/icache.h"
#include "flush/reclaim.h"
#include "hook/back_end.h"
#include "hook/hooks.h"
#include "lazy/track.h"
#include "lazy/tables.h"
#include "lazy/uaccess.h"
#include "model.h"
#include "text/calls.h"

struct cpumask online_harts, no_harts, rvtlb_isolated_harts;
struct space spaces[NR_SPACES], kernel_space;
DEFINE_PER_CPU(struct rvtlb_cpu_counts, rvtlb_cpu_counts);

struct space boot_space;
unsigned long rvtlb_kernel_satp = (unsigned long)&boot_space;

struct task_struct *current_task(void)
{
	return me->reclaimer ?: &me->task;
}

static unsigned int nr_buckets;

/* Of an mm. In most histories some of them collide. */
unsigned int hash_32(unsigned long value, unsigned int bits)
{
	return value / sizeof(struct space) % nr_buckets;
}

/* Nobody watches. */
int rvtlb_reporting;

void rvtlb_watches_add(const struct rvtlb_request *req, const struct rvtlb_report *report)
{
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
	linger_in_reclaim();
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

	if (!harts_of(mask) || harts_of(mask) & ~harts_of(&online_harts))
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
	mm->icache_stale = mask_of(~BIT(this_hart));
	step();
	if (!local || mm != current->active_mm)
		firmware_fence_i(mm->harts);
}

static void stock_flush_icache_all(void)
{
	barrier_full();
	firmware_fence_i(online_harts);
}

static void stock_flush_icache_pte(pte_t pte)
{
	if (test_bit(PG_dcache_clean, &pte->page.flags))
		return;
	current->caller = ELSEWHERE;
	flush_icache_all();
	set_bit(PG_dcache_clean, &pte->page.flags);
}

void flush_tlb_page(struct vm_area_struct *vma, unsigned long addr)
{
	CALL(flush_tlb_page, vma, addr);
}

void flush_tlb_range(struct vm_area_struct *vma, unsigned long start, unsigned long end)
{
	CALL(flush_tlb_range, vma, start, end);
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

static bool say_yes(void)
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

/* Hooks. */

static bool inside[nr_cpu_ids][RVTLB_MAX_HOOKS];

/* Every function is found, and no hook is a kprobe. */
struct rvtlb_extent rvtlb_function(const char *name)
{
	if (!strcmp(name, "flush_tlb_page"))
		return (struct rvtlb_extent) { (unsigned long)flush_tlb_page, 1 };
	if (!strcmp(name, "flush_tlb_all"))
		return (struct rvtlb_extent) { (unsigned long)flush_tlb_all, 1 };
	if (!strcmp(name, "flush_tlb_range"))
		return (struct rvtlb_extent) { (unsigned long)flush_tlb_range, 1 };
	if (!strcmp(name, "try_to_migrate_one"))
		return (struct rvtlb_extent) { IN_TRY_TO_MIGRATE, 1 };
	return (struct rvtlb_extent) {
		strcmp(name, "try_to_unmap_one") ? IN_FAULT : IN_TRY_TO_UNMAP, 1
	};
}

struct rvtlb_extent rvtlb_find_callee(struct rvtlb_extent caller, bool (*matches)(const char *name))
{
	return caller;
}

struct rvtlb_extent rvtlb_function_body(struct rvtlb_extent function)
{
	return function;
}

int rvtlb_hooks_add(struct rvtlb_hook_set *set, struct rvtlb_error *why)
{
	return rvtlb_hook_set_find(set, why);
}

int rvtlb_hooks_arm(struct rvtlb_hook_set *set, struct rvtlb_error *why)
{
	step();
	if (!set->removable && set->count)
		wait_for_all_preemptible();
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

/* No tracer reads user memory here, and no watch needs a note. */
struct rvtlb_hook_set rvtlb_uaccess_hooks, rvtlb_note_hooks;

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

bool enter_reclaim_hook(unsigned int nth)
{
	void *function = enter_hook(&rvtlb_reclaim_hooks, nth);

	return function && function != do_nothing;
}

void leave_hook(const struct rvtlb_hook_set *set, unsigned int nth)
{
	inside[this_hart][set->hooks[nth].index] = false;
}

void provide(struct rvtlb_hook *hook, void *original)
{
	rvtlb_hook_provide_original(hook, (unsigned long)original);
	rvtlb_hook_watch(hook, 0, 0);
}

/* The stock functions ignore the arguments that they have no use for. */
void linux_boot(void)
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
		[RVTLB_ENTRY_arch_tlbbatch_should_defer] = say_yes,
		[RVTLB_ENTRY_arch_tlbbatch_add_pending] = stock_batch_add,
		[RVTLB_ENTRY_arch_tlbbatch_flush] = stock_batch_flush,
	};
	struct rvtlb_error why;

	check(!rvtlb_hooks_add(&rvtlb_flush_hooks, &why) &&
	      !rvtlb_hooks_add(&rvtlb_switch_hooks, &why) &&
	      !rvtlb_hooks_add(&rvtlb_icache_hooks, &why) && !rvtlb_reclaim_init() &&
	      !rvtlb_hooks_add(&rvtlb_reclaim_hooks, &why));
	rvtlb_code_init();
	for (int id = 0; id < RVTLB_NR_ENTRIES; id++)
		provide(&rvtlb_entries[id], stock[id]);
	provide(rvtlb_switch_hooks.hooks, stock_switch_mm);
	provide(rvtlb_switch_hooks.hooks + 1, do_nothing);
	provide(&rvtlb_icache_hooks.hooks[RVTLB_ICACHE_MM], stock_flush_icache);
	provide(&rvtlb_icache_hooks.hooks[RVTLB_ICACHE_PTE], stock_flush_icache_pte);
	provide(&rvtlb_icache_hooks.hooks[RVTLB_ICACHE_ALL], stock_flush_icache_all);
	eqs_boot();
	for (int id = 0; id < RVTLB_NR_RECLAIM_HOOKS; id++)
		provide(&rvtlb_reclaim_hooks.hooks[id], do_nothing);
	provide(&rvtlb_reclaim_hooks.hooks[RVTLB_RECLAIM_CLEAR], stock_ptep_clear_flush);
	provide(&rvtlb_reclaim_hooks.hooks[RVTLB_RECLAIM_WALK], say_yes);

	nr_buckets = 1 + random_below(NR_SPACES + 2);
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

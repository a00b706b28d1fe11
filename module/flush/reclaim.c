// SPDX-License-Identifier: GPL-2.0-only
/*
 * Linux 6.1 and 6.6 flush each page as reclaim unmaps it. We put that flush off where
 * refault.c allows it, the PTE was clean and the folio is small. Another hart can then still
 * read the page, but to write it the hart has to set D in the table, and so faults.
 *
 * shrink_folio_list() holds a reference to each such folio until it returns, and keeps it
 * off the LRU, so nobody else frees or migrates one. That leaves these points, at
 * which a kernel with a batch of its own flushes too:
 *
 *	before					we flush
 *
 *	a write-out that could miss a store	a dirty PTE at once
 *	a large folio is freed or split		its PTEs at once
 *	khugepaged or migration copies a page	their PTEs at once
 *	reclaim frees its list of pages		the task's batch, which ends
 *	munmap, madvise or mprotect returns	each batch that has pages of that mm
 *	mremap returns				the same
 *	the hooks go				everything
 *
 * Those calls find a PTE cleared, and take it for flushed. They have taken its table's
 * lock, under which we noted the mm, so we look for the note after their walk.
 */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/rmap.h>
#include <linux/sched.h>
#include <asm/tlb.h>
#include <rvtlb/unsupported.h>

#include "base/machine.h"
#include "fence/remote.h"
#include "flush/batch.h"
#include "flush/original.h"
#include "flush/reclaim.h"
#include "flush/refault.h"
#include "flush/state.h"
#include "hook/hooks.h"
#include "text/calls.h"

static struct rvtlb_extent try_to_unmap_one __read_mostly, try_to_migrate_one __read_mostly;

/* The compiler holds each replacement to the kernel's prototype. */
static typeof(ptep_clear_flush) rvtlb_ptep_clear_flush;
static typeof(page_vma_mapped_walk) rvtlb_page_vma_mapped_walk;

#define HOOK(id, present, name) \
	[RVTLB_RECLAIM_##id] = RVTLB_HOOK_IF(present, #name, rvtlb_##name)

struct rvtlb_hook rvtlb_reclaim_functions[RVTLB_NR_RECLAIM_HOOKS] __read_mostly = {
	HOOK(CLEAR, true, ptep_clear_flush),
	HOOK(FREE, true, free_unref_page_list),
	HOOK(FINISH_MMU, true, tlb_finish_mmu),
	HOOK(ACCOUNT, true, vm_stat_account),
	HOOK(WALK, true, page_vma_mapped_walk),
	[RVTLB_RECLAIM_NEW_RMAP] = RVTLB_HOOK_IF(true, ADD_NEW_ANON_RMAP, rvtlb_add_new_anon_rmap),
	HOOK(PAGE_RMAP, HAS_PAGE_RMAP, page_add_anon_rmap),
	HOOK(PTES_RMAP, HAS_PTES_RMAP, folio_add_anon_rmap_ptes),
	HOOK(SHMEM, HAS_SHMEM, shmem_add_to_page_cache),
	HOOK(OPEN, true, file_ra_state_init),
	HOOK(TRUNCATE, true, notify_change),
	HOOK(GUARD, HAS_GUARDS, guard_install_set_pte),
	HOOK(USERFAULTFD, HAS_USERFAULTFD, userfaultfd_ioctl),
};

struct rvtlb_hook_set rvtlb_reclaim_hooks = RVTLB_HOOK_SET(rvtlb_reclaim_functions);

#define KERNELS(name, id)	((typeof(name) *)rvtlb_reclaim_functions[id].original)

/* The module's batch. */

/* Returns false if the caller has to flush the page. */
static bool defer(struct vm_area_struct *vma, unsigned long address, struct folio *folio)
{
	struct rvtlb_open_batch *batch = NULL;
	struct mm_struct *mm = vma->vm_mm;
	bool deferred;

	/* rvtlb_reclaim_stop() waits for whoever has seen the old settings. */
	preempt_disable();
	if (rvtlb_current()->batches_reclaim && rvtlb_may_batch(vma, folio))
		batch = rvtlb_open_batch();
	deferred = batch &&
		   rvtlb_batch_add(&batch->arch.cpumask, mm, address, address + PAGE_SIZE) &&
		   rvtlb_note_batched(batch, &batch->arch.cpumask, vma, address, folio);
	preempt_enable();
	return deferred;
}

/*
 * try_to_unmap_one() has other callers than shrink_folio_list(). Of those only the
 * split of a large folio has PF_MEMALLOC. Compaction has it too, but unmaps elsewhere.
 */
static bool is_reclaiming(pte_t pte, unsigned long caller)
{
	return rvtlb_extent_has(try_to_unmap_one, caller) && current->flags & PF_MEMALLOC &&
	       pte_present(pte) && !PageCompound(pte_page(pte));
}

static pte_t rvtlb_ptep_clear_flush(struct vm_area_struct *vma, unsigned long address, pte_t *ptep)
{
	pte_t pte;

	if (!is_reclaiming(ptep_get(ptep), _RET_IP_))
		return KERNELS(ptep_clear_flush, RVTLB_RECLAIM_CLEAR)(vma, address, ptep);

	/* A hart may set D up to the moment of the exchange. */
	pte = ptep_get_and_clear(vma->vm_mm, address, ptep);
	if (pte_dirty(pte) || !defer(vma, address & PAGE_MASK, page_folio(pte_page(pte))))
		ENTRY_POINT(flush_tlb_page)(vma, address);
	return pte;
}

/*
 * release_pages() comes here too, for other pages, and to end a batch early does no harm.
 * Reclaim's own call has interrupts on. Its return address would not show it, since a
 * tracer may have replaced that.
 */
void rvtlb_before_freeing(void)
{
	struct rvtlb_open_batch *batch = rvtlb_may_ipi() ? rvtlb_own_batch() : NULL;

	if (!batch)
		return;
	rvtlb_batch_flush(&batch->arch);
	rvtlb_close_batch(batch);
}

/*
 * With MREMAP_DONTUNMAP no mmu_gather follows the move. Reclaim may clear a PTE after
 * move_page_tables() has begun, so its entry is too early. mremap calls vm_stat_account() next.
 */
void rvtlb_flush_pending_mm(struct mm_struct *mm)
{
	rvtlb_flush_pending(rvtlb_hash_whole(mm));
}

void rvtlb_before_finish_mmu(struct mmu_gather *tlb)
{
	rvtlb_flush_pending_mm(tlb->mm);
}

/* The kernel's batch. */

/**
 * struct unmap - what the kernel does not tell its entry points about the page in hand
 * @task: that has it in hand. A task that was in the walk before the hook has left no record.
 * @vma: from which the page is being unmapped
 * @pfn: of the page's folio
 * @migrates: it is for migration, which keeps the folio locked until it has flushed
 * @needs_note: the page is about to go into the batch
 *
 * It holds for as long as the hart keeps the lock of the page's table.
 */
struct unmap {
	struct task_struct *task;
	struct vm_area_struct *vma;
	unsigned long pfn;
	bool migrates;
	bool needs_note;
};

static DEFINE_PER_CPU(struct unmap, unmaps);

/* This finds each PTE that goes into the kernel's batch, and returns with its table locked. */
static bool rvtlb_page_vma_mapped_walk(struct page_vma_mapped_walk *walk)
{
	bool migrates = rvtlb_extent_has(try_to_migrate_one, _RET_IP_);

	if (!KERNELS(page_vma_mapped_walk, RVTLB_RECLAIM_WALK)(walk))
		return false;
	*this_cpu_ptr(&unmaps) = (struct unmap) { current, walk->vma, walk->pfn, migrates, false };
	return true;
}

bool rvtlb_reclaim_may_defer(void)
{
	/* The lock of the page's table keeps the state from being freed, with PREEMPT_RT too. */
	const struct rvtlb_state *state = rcu_dereference_raw(rvtlb_state);
	struct unmap *unmap = this_cpu_ptr(&unmaps);

	unmap->needs_note = false;
	if (!state->batches_reclaim)
		return !state->policy.flushes;
	if (unmap->task != current)
		return false;
	if (unmap->migrates)
		return true;

	/* Only reclaim holds each folio until its flush. khugepaged may let go of one earlier. */
	unmap->needs_note = current->flags & PF_MEMALLOC &&
			    rvtlb_may_batch(unmap->vma, pfn_folio(unmap->pfn));
	return unmap->needs_note;
}

void rvtlb_reclaim_deferred(const struct cpumask *harts, unsigned long start, unsigned long end)
{
	struct unmap *unmap = raw_cpu_ptr(&unmaps);
	struct rvtlb_open_batch *batch;

	if (!unmap->needs_note)
		return;
	unmap->needs_note = false;

	batch = rvtlb_open_batch();
	if (!batch || !rvtlb_note_batched(batch, harts, unmap->vma, start, pfn_folio(unmap->pfn)))
		ENTRY_POINT(flush_tlb_range)(unmap->vma, start, end);
}

void rvtlb_reclaim_flushed(void)
{
	struct rvtlb_open_batch *batch;

	/* Otherwise rvtlb_reclaim_stop() closes it, and waits for us first. */
	preempt_disable();
	batch = rvtlb_current()->batches_reclaim ? rvtlb_own_batch() : NULL;
	if (batch)
		rvtlb_close_batch(batch);
	preempt_enable();
}

/* Both. */

int rvtlb_reclaim_start(struct rvtlb_error *why)
{
	int err;

	if (rvtlb_reclaim_hooks.state == RVTLB_HOOKED)
		return 0;

	err = rvtlb_hooks_arm(&rvtlb_reclaim_hooks, why);
	if (!err)
		rvtlb_refaults_start();
	return err;
}

void rvtlb_reclaim_take_over(void)
{
	if (!rvtlb_machine.kernel_batches)
		return;
	synchronize_rcu();
	ORIGINAL(flush_tlb_all)();
}

void rvtlb_reclaim_stop(void)
{
	unsigned int cpu;

	if (rvtlb_reclaim_hooks.state != RVTLB_HOOKED)
		return;

	/* No batch grows after this, but the tasks that have one open may sleep for long. */
	synchronize_rcu();
	ENTRY_POINT(flush_tlb_all)();
	rvtlb_hooks_disarm(&rvtlb_reclaim_hooks);
	rvtlb_close_all_batches();
	rvtlb_refaults_stop();
	for_each_possible_cpu(cpu)
		memset(per_cpu_ptr(&unmaps, cpu), 0, sizeof(unmaps));
}

static bool __init shrinks_a_list(const char *name)
{
	return str_has_prefix(name, "shrink_folio_list");
}

static bool __init frees_a_list(const char *name)
{
	return !strcmp(name, "free_unref_page_list");
}

/* Why the module cannot keep a batch for this kernel, or NULL. */
static const char * __init find_reclaim(void)
{
	struct rvtlb_extent caller = rvtlb_function("reclaim_clean_pages_from_list");

	/* vm_stat_account() is a leaf, with callers in its own file. */
	if (CALLERS_KNOW_CLOBBERS)
		return RVTLB_KNOWN_CLOBBERS;

	/* A backport may have kept that function, and have reclaim free its pages by another. */
	try_to_unmap_one = rvtlb_function("try_to_unmap_one");
	if (!try_to_unmap_one.size ||
	    !rvtlb_find_callee(rvtlb_find_callee(caller, shrinks_a_list), frees_a_list).size)
		return RVTLB_UNKNOWN_RECLAIM;
	return rvtlb_patch_unsupported(&rvtlb_machine);
}

static bool __init adds_to_shmem(const char *name)
{
	return !strcmp(name, rvtlb_reclaim_functions[RVTLB_RECLAIM_SHMEM].name);
}

/* See that the functions which have a replacement can be hooked, and will be called. */
static int __init find_refaults(struct rvtlb_error *why)
{
	const char *reason = rvtlb_patch_unsupported(&rvtlb_machine);
	struct rvtlb_hook *hook;

	if (rvtlb_machine.preempt_rt)
		reason = "with CONFIG_PREEMPT_RT a task can be preempted under a page table's lock";
	if (reason)
		return rvtlb_refuse(why, -EOPNOTSUPP, "%s", reason);

	for_each_hook(hook, &rvtlb_reclaim_hooks)
		if (!rvtlb_function(hook->name).size)
			return rvtlb_refuse(why, -EOPNOTSUPP, "the kernel has no function %s()",
					    hook->name);

	/* This one is called from its own file, where the compiler could have inlined it. */
	if (HAS_SHMEM &&
	    !rvtlb_find_callee(rvtlb_function("shmem_swapin_folio"), adds_to_shmem).size)
		return rvtlb_refuse(why, -EOPNOTSUPP, "cannot find where shmem reads from swap");
	return 0;
}

static void __init leave_alone(unsigned int first, unsigned int last)
{
	while (first <= last)
		rvtlb_reclaim_functions[first++].replacement = NULL;
}

bool __init rvtlb_reclaim_can_be_hooked(void)
{
	struct rvtlb_error why;

	if (!rvtlb_machine.batch_unsupported) {
		if (!find_refaults(&why))
			return true;
		pr_info("reclaim will not be batched: %s\n", why.text);
	}
	leave_alone(0, RVTLB_NR_RECLAIM_HOOKS - 1);
	return false;
}

const char * __init rvtlb_reclaim_init(void)
{
	rvtlb_pending_init();
	try_to_migrate_one = rvtlb_function("try_to_migrate_one");
	if (rvtlb_machine.kernel_batches) {
		leave_alone(RVTLB_RECLAIM_CLEAR, RVTLB_RECLAIM_ACCOUNT);
		return NULL;
	}
	leave_alone(RVTLB_RECLAIM_WALK, RVTLB_RECLAIM_WALK);
	return find_reclaim();
}

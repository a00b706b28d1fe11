// SPDX-License-Identifier: GPL-2.0-only
/*
 * Linux 6.1 and 6.6 flush each page as reclaim unmaps it. We put that flush off
 * where the PTE was clean and the folio is small. Another hart can then still read
 * the page, but to write it the hart has to set D in the table, and so faults.
 *
 * shrink_folio_list() holds a reference to each folio until it returns, and keeps it
 * off the LRU, so nobody else frees or migrates one. That leaves these points, at
 * which mainline flushes too:
 *
 *	before					we flush
 *
 *	a write-out that could miss a store	a dirty PTE at once
 *	a large folio is freed or split		its PTEs at once
 *	khugepaged or migration copies a page	their PTEs at once
 *	reclaim frees its list of pages		the task's batch, which ends
 *	munmap, madvise or mprotect returns	what any batch holds of that mm
 *	mremap returns				the same
 *	the hooks go				everything
 *
 * Those calls find a PTE cleared, and take it for flushed. They have taken its table's
 * lock, under which we noted the mm, so we look for the note after their walk.
 */

#include <linux/hash.h>
#include <linux/sched.h>
#include <asm/tlb.h>
#include <rvtlb/unsupported.h>

#include "base/machine.h"
#include "fence/remote.h"
#include "flush/batch.h"
#include "flush/original.h"
#include "flush/reclaim.h"
#include "flush/state.h"
#include "hook/hooks.h"

#define BATCH_BITS	7
#define MAX_PROBES	4
#define MM_BITS		9

/* A task sleeps and changes harts while it reclaims, so its batch goes by the task. */
static struct batch {
	unsigned long task;		/* 0 while the slot is free */
	struct arch_tlbflush_unmap_batch arch;
	DECLARE_BITMAP(mms, BIT(MM_BITS));	/* its share of @open_batches */
} ____cacheline_aligned batches[BIT(BATCH_BITS)];

/* By the hash of an mm, how many batches hold some of its entries. A collision costs a flush. */
static atomic_long_t open_batches[BIT(MM_BITS)];

static struct rvtlb_extent try_to_unmap_one __read_mostly;

static struct rvtlb_hook hooks[RVTLB_NR_RECLAIM_HOOKS] __read_mostly = {
	[RVTLB_RECLAIM_CLEAR] = RVTLB_HOOK(ptep_clear_flush),
	[RVTLB_RECLAIM_FREE] = RVTLB_HOOK(free_unref_page_list),
	[RVTLB_RECLAIM_FINISH_MMU] = RVTLB_HOOK(tlb_finish_mmu),
	[RVTLB_RECLAIM_ACCOUNT] = RVTLB_HOOK(vm_stat_account),
};

/* A batch is lost if one of these goes, and only a text patch cannot be taken away. */
struct rvtlb_hook_set rvtlb_reclaim_hooks = {
	.hooks = hooks, .count = ARRAY_SIZE(hooks), .needs_patch = true,
};

#define kernel_ptep_clear_flush	((typeof(ptep_clear_flush) *)hooks[RVTLB_RECLAIM_CLEAR].original)

static struct batch *probe(unsigned int nth)
{
	return &batches[(hash_ptr(current, BATCH_BITS) + nth) % ARRAY_SIZE(batches)];
}

static struct batch *own_batch(void)
{
	unsigned int i;

	for (i = 0; i < MAX_PROBES; i++)
		if (READ_ONCE(probe(i)->task) == (unsigned long)current)
			return probe(i);
	return NULL;
}

static struct batch *open_batch(void)
{
	unsigned int i;

	for (i = 0; i < MAX_PROBES; i++) {
		unsigned long nobody = 0;

		if (try_cmpxchg(&probe(i)->task, &nobody, (unsigned long)current))
			return probe(i);
	}
	return NULL;
}

/* Returns false if the caller has to flush the page. */
static bool defer(struct mm_struct *mm, unsigned long address)
{
	unsigned int hash = hash_ptr(mm, MM_BITS);
	struct batch *batch = NULL;
	bool deferred;

	/* rvtlb_reclaim_stop() waits for whoever has seen the old settings. */
	preempt_disable();
	if (rvtlb_current()->batches_reclaim)
		batch = own_batch() ?: open_batch();
	deferred = batch && rvtlb_batch_add(&batch->arch.cpumask, mm, address, address + PAGE_SIZE);
	if (deferred && !__test_and_set_bit(hash, batch->mms))
		atomic_long_inc(&open_batches[hash]);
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

/* The compiler holds the replacement to the kernel's prototype. */
static typeof(ptep_clear_flush) rvtlb_ptep_clear_flush;

static pte_t rvtlb_ptep_clear_flush(struct vm_area_struct *vma, unsigned long address, pte_t *ptep)
{
	pte_t pte;

	if (!is_reclaiming(ptep_get(ptep), _RET_IP_))
		return kernel_ptep_clear_flush(vma, address, ptep);

	/* A hart may set D up to the moment of the exchange. */
	pte = ptep_get_and_clear(vma->vm_mm, address, ptep);
	if (pte_dirty(pte) || !defer(vma->vm_mm, address & PAGE_MASK))
		ENTRY_POINT(flush_tlb_page)(vma, address);
	return pte;
}

static void end_batch(struct batch *batch)
{
	unsigned int hash;

	rvtlb_batch_flush(&batch->arch);
	/* Only now may others skip their own flush; pairs with flush_if_batched(). */
	smp_mb();
	for_each_set_bit(hash, batch->mms, BIT(MM_BITS))
		atomic_long_dec(&open_batches[hash]);
	bitmap_zero(batch->mms, BIT(MM_BITS));
	/* Our writes come before the next owner's; pairs with open_batch(). */
	smp_store_release(&batch->task, 0);
}

/*
 * release_pages() comes here too, for other pages, and to end a batch early does no harm.
 * Reclaim's own call has interrupts on. Its return address would not show it, since a
 * tracer may have replaced that.
 */
void *rvtlb_before_freeing(void)
{
	struct batch *batch = rvtlb_may_ipi() ? own_batch() : NULL;

	if (batch)
		end_batch(batch);
	return hooks[RVTLB_RECLAIM_FREE].original;
}

static void flush_if_batched(struct mm_struct *mm)
{
	if (unlikely(atomic_long_read_acquire(&open_batches[hash_ptr(mm, MM_BITS)])))
		rvtlb_batch_flush_mm(mm);
}

void *rvtlb_before_finish_mmu(struct mmu_gather *tlb)
{
	flush_if_batched(tlb->mm);
	return hooks[RVTLB_RECLAIM_FINISH_MMU].original;
}

/*
 * With MREMAP_DONTUNMAP no mmu_gather follows the move. Reclaim may clear a PTE after
 * move_page_tables() has begun, so its entry is too early. This is what mremap calls next.
 */
void *rvtlb_before_accounting(struct mm_struct *mm)
{
	flush_if_batched(mm);
	return hooks[RVTLB_RECLAIM_ACCOUNT].original;
}

void rvtlb_reclaim_stop(void)
{
	if (rvtlb_reclaim_hooks.state != RVTLB_HOOKED)
		return;

	/* No batch grows after this, but the tasks that have one open may sleep for long. */
	synchronize_rcu();
	ENTRY_POINT(flush_tlb_all)();
	rvtlb_hooks_disarm(&rvtlb_reclaim_hooks);
	memset(batches, 0, sizeof(batches));
	memset(open_batches, 0, sizeof(open_batches));
}

static const char * __init find_reclaim(void)
{
	unsigned int i;

	/* vm_stat_account() is a leaf, with callers in its own file. */
	if (CALLERS_KNOW_CLOBBERS)
		return RVTLB_KNOWN_CLOBBERS;

	try_to_unmap_one = rvtlb_function("try_to_unmap_one");
	for (i = 0; i < ARRAY_SIZE(hooks); i++)
		if (!try_to_unmap_one.size || !rvtlb_function(hooks[i].name).size)
			return RVTLB_UNKNOWN_RECLAIM;
	return rvtlb_patch_unsupported(&rvtlb_machine);
}

int __init rvtlb_reclaim_init(struct rvtlb_error *why)
{
	static void *const replacements[] __initconst = {
		[RVTLB_RECLAIM_CLEAR] = rvtlb_ptep_clear_flush,
		[RVTLB_RECLAIM_FREE] = rvtlb_free_unref_page_list,
		[RVTLB_RECLAIM_FINISH_MMU] = rvtlb_tlb_finish_mmu,
		[RVTLB_RECLAIM_ACCOUNT] = rvtlb_vm_stat_account,
	};

	if (rvtlb_machine.kernel_batches)
		return 0;

	rvtlb_machine.batch_unsupported = find_reclaim();
	if (rvtlb_machine.batch_unsupported)
		return 0;
	return rvtlb_hooks_add(&rvtlb_reclaim_hooks, replacements, why);
}

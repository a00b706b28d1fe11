// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reclaim, on a kernel that batches and on one that leaves it to the module. A mapping
 * is retired as soon as Linux would write its page out, copy or free it, or return from
 * a system call that has gone over its PTE.
 */

#include "base/machine.h"
#include "fence/stats.h"
#include "flush/pending.h"
#include "flush/reclaim.h"
#include "flush/state.h"
#include "model.h"

/* A task's, so that any hart may go on with it. */
static struct batch {
	struct task_struct task;
	struct arch_tlbflush_unmap_batch arch;
	struct mapping *unmapped[NR_SPACES];
	bool busy;
} batches[NR_BATCHES];

/* The hooks that call these functions are modelled by BEFORE(). */
void rvtlb_free_unref_page_list(void) { }
void rvtlb_tlb_finish_mmu(void) { }
void rvtlb_vm_stat_account(void) { }

struct mapping *unmapped_by(int batch, const struct space *space)
{
	return batches[batch].unmapped[space - spaces];
}

/* Another hart may write to the page up to the last moment. */
pte_t ptep_get_and_clear(struct mm_struct *mm, unsigned long addr, pte_t *slot)
{
	(*slot)->dirty |= one_in(16);
	return (pte_t)clear_atomically((unsigned long *)slot, ~0UL);
}

/* Reclaim has unlocked the page and its table. */
static void leave_in_batch(struct mapping *page, struct space *space, struct batch *batch)
{
	page->next = batch->unmapped[space - spaces];
	batch->unmapped[space - spaces] = page;
	replace_unseen(page);
	finish_replacements(space);
}

static void free_pages(struct batch *batch)
{
	u64 *narrow = this_cpu_ptr(&rvtlb_cpu_counts)->outcomes[RVTLB_REQ_BATCH][RVTLB_VIA_IPI] +
		      RVTLB_BY_ADDRESS;

	*narrow = 0;
	if (rvtlb_machine.kernel_batches)
		CALL(arch_tlbbatch_flush, &batch->arch);
	else
		BEFORE(FREE, rvtlb_before_freeing());
	totals->narrow_batches += *narrow;
	check(!harts_of(&batch->arch.cpumask));
	for (int i = 0; i < NR_SPACES; i++)
		retire(&batch->unmapped[i]);
}

static bool should_defer(struct mm_struct *mm)
{
	typeof(arch_tlbbatch_should_defer) *function;
	bool defer;

	function = enter_hook(&rvtlb_flush_hooks, RVTLB_ENTRY_arch_tlbbatch_should_defer);
	defer = function(mm);
	leave_hook(&rvtlb_flush_hooks, RVTLB_ENTRY_arch_tlbbatch_should_defer);
	return defer;
}

/*
 * By reclaim; by migration, which keeps the page locked until it has ended the batch; or by
 * khugepaged, which may let go of it. The task may have entered the walk before it was hooked.
 */
static void add_to_kernels_batch(const struct place *place, struct batch *batch)
{
	struct mapping *old = *place->slot;
	struct page_vma_mapped_walk walk = { &place->space->vma, (unsigned long)old };
	bool khugepaged = one_in(16), defer;

	old->migrates = !khugepaged && one_in(16);
	current->flags = khugepaged ? 0 : PF_MEMALLOC;
	current->caller = old->migrates ? IN_TRY_TO_MIGRATE : IN_TRY_TO_UNMAP;
	if (rvtlb_reclaim_hooks.state == RVTLB_HOOKED) {
		preempt_disable();
		CALL_HOOKED(&rvtlb_reclaim_hooks, RVTLB_RECLAIM_WALK, page_vma_mapped_walk, &walk);
	} else {
		linger_in_reclaim();
		preempt_disable();
	}
	old->kernels_fault = old->migrates || !rvtlb_current()->policy.flushes;
	current->caller = ELSEWHERE;
	defer = should_defer(walk.vma->vm_mm);
	old->kernels_fault |= !rvtlb_current()->policy.flushes;

	WRITE_ONCE(*place->slot, NULL);
	if (defer)
		CALL(arch_tlbbatch_add_pending, &batch->arch, walk.vma->vm_mm, place->addr,
		     place->addr + PAGE_SIZE);
	else
		CALL(flush_tlb_page, walk.vma, place->addr);
	drain(this_hart);
	preempt_enable();

	if (defer && (!khugepaged || old->kernels_fault))
		leave_in_batch(old, place->space, batch);
	else
		retire(&old);
}

/* By reclaim, or by khugepaged or compaction, which copy the page next. */
static void unmap_page(const struct place *place, struct batch *batch)
{
	u64 *deferred = &this_cpu_ptr(&rvtlb_cpu_counts)->counts.stats[RVTLB_STAT_batched_unmaps];
	bool khugepaged = one_in(16), compaction = one_in(16);
	struct mapping *old = *place->slot;

	old->page.compound = one_in(16);
	current->flags = khugepaged ? 0 : PF_MEMALLOC;
	current->caller = compaction ? ELSEWHERE : IN_TRY_TO_UNMAP;

	*deferred = 0;
	CALL_HOOKED(&rvtlb_reclaim_hooks, RVTLB_RECLAIM_CLEAR, ptep_clear_flush,
		    &place->space->vma, place->addr, place->slot);
	totals->deferred_unmaps += *deferred;
	drain(this_hart);

	if (khugepaged || compaction || old->dirty || old->page.compound)
		retire(&old);
	else
		leave_in_batch(old, place->space, batch);

	/* release_pages(), as when a write has completed. */
	if (one_in(8)) {
		set_irqs_disabled(!one_in(8));
		BEFORE(FREE, rvtlb_before_freeing());
		set_irqs_disabled(false);
	}
}

void settle_batches(void)
{
	bool ours = !rvtlb_machine.kernel_batches;

	for (struct batch *batch = batches; batch < batches + NR_BATCHES; batch++) {
		for (struct mapping **list = batch->unmapped; list < batch->unmapped + NR_SPACES;
		     list++) {
			/* Once the module's hooks are gone, a task may free its pages at once. */
			if (ours && rvtlb_reclaim_hooks.state != RVTLB_HOOKED)
				retire(list);
			/* From now on, rvtlb answers for what the kernel has batched. */
			for (struct mapping *page = *list; page; page = page->next)
				page->kernels_fault &= page->migrates ||
						       !rvtlb_current()->policy.flushes;
		}
	}
}

void go_over_cleared_ptes(struct space *space)
{
	if (rvtlb_machine.kernel_batches)
		CALL(arch_flush_tlb_batched_pending, &space->mm);
	else if (one_in(2))
		BEFORE(FINISH_MMU, rvtlb_before_finish_mmu(&(struct mmu_gather) { &space->mm }));
	else
		BEFORE(ACCOUNT, rvtlb_flush_pending_mm(&space->mm));
	for (int i = 0; i < NR_BATCHES; i++)
		retire(&batches[i].unmapped[space - spaces]);
}

void reclaim(const struct place *place)
{
	struct batch *batch = &batches[random_below(NR_BATCHES)];

	place->space->vma.vm_mm = &place->space->mm;
	if (focus != ON_LONG_BATCHES && one_in(8))
		return go_over_cleared_ptes(place->space);
	if (focus == ON_REFAULTS && one_in(2))
		return refault(place->space);
	if (batch->busy)
		return;

	batch->busy = true;
	batch->task.mm = me->task.mm;
	batch->task.active_mm = me->task.active_mm;
	me->reclaimer = &batch->task;
	if (one_in(focus == ON_LONG_BATCHES ? 16 : 4)) {
		free_pages(batch);
	} else if (*place->slot) {
		choose_folio(*place->slot, place);
		if (rvtlb_machine.kernel_batches)
			add_to_kernels_batch(place, batch);
		else
			unmap_page(place, batch);
	}
	if (focus == ON_RECLAIM && one_in(2))
		free_pages(batch);
	/* As a context switch would. */
	drain(this_hart);
	me->reclaimer = NULL;
	batch->busy = false;
}

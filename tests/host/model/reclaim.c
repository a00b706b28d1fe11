// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reclaim, on a kernel that batches and on one that leaves it to the module. A mapping
 * is retired as soon as Linux would write its page out, copy or free it, or return from
 * a system call that has gone over its PTE.
 */

#include "base/machine.h"
#include "fence/stats.h"
#include "flush/reclaim.h"
#include "model.h"

#define NR_BATCHES	2

#define CALL_RECLAIM(nth, name, ...) \
	CALL_HOOKED(&rvtlb_reclaim_hooks, RVTLB_RECLAIM_##nth, name, __VA_ARGS__)

/* A task's, so that any hart may go on with it. */
static struct batch {
	struct task_struct task;
	struct arch_tlbflush_unmap_batch arch;
	struct mapping *unmapped[NR_SPACES];
	bool busy;
} batches[NR_BATCHES];

/* What reclaim_ends.S does. The kernel's functions have no part in a flush. */
void rvtlb_free_unref_page_list(void *pages)
{
	rvtlb_before_freeing();
}

void rvtlb_tlb_finish_mmu(struct mmu_gather *tlb)
{
	rvtlb_before_finish_mmu(tlb);
}

void rvtlb_vm_stat_account(struct mm_struct *mm, unsigned long flags, long pages)
{
	rvtlb_before_accounting(mm);
}

/* Another hart may write to the page up to the last moment. */
pte_t ptep_get_and_clear(struct mm_struct *mm, unsigned long addr, pte_t *slot)
{
	(*slot)->dirty |= one_in(16);
	return (pte_t)clear_atomically((unsigned long *)slot, ~0UL);
}

static void add_to_kernels_batch(const struct place *place, struct batch *batch)
{
	struct mm_struct *mm = &place->space->mm;
	typeof(arch_tlbbatch_should_defer) *should_defer;
	bool defer;

	should_defer = enter_hook(&rvtlb_flush_hooks, RVTLB_ENTRY_arch_tlbbatch_should_defer);
	defer = should_defer(mm);
	leave_hook(&rvtlb_flush_hooks, RVTLB_ENTRY_arch_tlbbatch_should_defer);

	if (!defer) {
		change_leaves(place);
	} else if (*place->slot) {
		replace(place->slot, NULL, &batch->unmapped[place->space - spaces]);
		CALL(arch_tlbbatch_add_pending, &batch->arch, mm, place->addr,
		     place->addr + PAGE_SIZE);
	}
}

/* By reclaim, or by khugepaged or compaction, which copy the page next. */
static void unmap_page(const struct place *place, struct batch *batch)
{
	u64 *deferred = &this_cpu_ptr(&rvtlb_cpu_counts)->counts.stats[RVTLB_STAT_batched_unmaps];
	struct mapping *old = *place->slot, **list = &batch->unmapped[place->space - spaces];
	struct vm_area_struct vma = { .vm_mm = &place->space->mm };
	bool khugepaged = one_in(16), compaction = one_in(16);

	if (!old)
		return;
	old->page.compound = one_in(16);
	current->flags = khugepaged ? 0 : PF_MEMALLOC;
	current->caller = compaction ? ELSEWHERE : IN_TRY_TO_UNMAP;

	*deferred = 0;
	CALL_RECLAIM(CLEAR, ptep_clear_flush, &vma, place->addr, place->slot);
	totals->deferred_unmaps += *deferred;

	if (khugepaged || compaction || old->dirty || old->page.compound) {
		retire(&old);
	} else {
		old->next = *list;
		*list = old;
	}

	/* release_pages(), as when a write has completed. */
	if (one_in(8)) {
		set_irqs_disabled(!one_in(8));
		CALL_RECLAIM(FREE, rvtlb_free_unref_page_list, NULL);
		set_irqs_disabled(false);
	}
}

static void free_pages(struct batch *batch)
{
	u64 *narrow = this_cpu_ptr(&rvtlb_cpu_counts)->outcomes[RVTLB_REQ_BATCH][RVTLB_VIA_IPI] +
		      RVTLB_BY_ADDRESS;

	*narrow = 0;
	if (rvtlb_machine.kernel_batches)
		CALL(arch_tlbbatch_flush, &batch->arch);
	else
		CALL_RECLAIM(FREE, rvtlb_free_unref_page_list, NULL);
	totals->narrow_batches += *narrow;
	check(!*batch->arch.cpumask.bits);
	for (int i = 0; i < NR_SPACES; i++)
		retire(&batch->unmapped[i]);
}

/* Once the module's hooks are gone, each reclaiming task may free its pages at once. */
void free_pages_unseen(void)
{
	if (rvtlb_machine.kernel_batches || rvtlb_reclaim_hooks.state == RVTLB_HOOKED)
		return;
	for (struct batch *batch = batches; batch < batches + NR_BATCHES; batch++)
		for (int i = 0; i < NR_SPACES; i++)
			retire(&batch->unmapped[i]);
}

/* munmap, madvise or mprotect; or mremap. They find the PTEs cleared, and flush nothing. */
static void go_over_cleared_ptes(struct space *space)
{
	if (rvtlb_machine.kernel_batches)
		CALL(arch_flush_tlb_batched_pending, &space->mm);
	else if (one_in(2))
		CALL_RECLAIM(FINISH_MMU, rvtlb_tlb_finish_mmu, &(struct mmu_gather) { &space->mm });
	else
		CALL_RECLAIM(ACCOUNT, rvtlb_vm_stat_account, &space->mm, 0, 0);
	for (int i = 0; i < NR_BATCHES; i++)
		retire(&batches[i].unmapped[space - spaces]);
}

void reclaim(const struct place *place)
{
	struct batch *batch = &batches[random_below(NR_BATCHES)];

	if (focus != ON_LONG_BATCHES && one_in(8))
		return go_over_cleared_ptes(place->space);
	if (batch->busy)
		return;

	batch->busy = true;
	batch->task.active_mm = me->task.active_mm;
	me->reclaimer = &batch->task;
	if (one_in(focus == ON_LONG_BATCHES ? 16 : 4))
		free_pages(batch);
	else if (rvtlb_machine.kernel_batches)
		add_to_kernels_batch(place, batch);
	else
		unmap_page(place, batch);
	if (focus == ON_RECLAIM && one_in(2))
		free_pages(batch);
	/* As a context switch would. */
	drain(this_hart);
	me->reclaimer = NULL;
	batch->busy = false;
}

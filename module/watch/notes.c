// SPDX-License-Identifier: GPL-2.0-only
/* Tasks share the slots by their ids. One that loses its note to another flushes without one. */

#include <linux/mm.h>
#include <linux/sched/task_stack.h>
#include <linux/spinlock.h>
#include <asm/unistd.h>

#include "hook/hooks.h"
#include "watch/notes.h"

#define NR_SLOTS	64

/**
 * struct note - what a task has last set out to flush
 * @lock: for all the rest
 * @pid: the task's
 * @start: the address of the VMA or of the page
 * @size: of the VMA, or 0 for a page
 * @arguments: the first two of the system call that unmaps the VMA
 * @key: that system call and the mapping, or the page's detail
 */
struct note {
	raw_spinlock_t lock;
	pid_t pid;
	unsigned long start, size, arguments[2];
	struct rvtlb_key key;
};

static struct note notes[NR_SLOTS];

struct rvtlb_hook rvtlb_note_functions[RVTLB_NR_NOTE_HOOKS] __read_mostly = {
	[RVTLB_NOTE_UNMAP] = RVTLB_HOOK(unmap_page_range, rvtlb_unmap_page_range),
	[RVTLB_NOTE_WRITE] = RVTLB_HOOK(do_wp_page, rvtlb_do_wp_page),
	[RVTLB_NOTE_FORK] = RVTLB_HOOK(wake_up_new_task, rvtlb_wake_up_new_task),
};

struct rvtlb_hook_set rvtlb_note_hooks = RVTLB_HOOK_SET(rvtlb_note_functions);

static struct note *current_note(void)
{
	return &notes[current->pid % NR_SLOTS];
}

static void take_note(unsigned long start, unsigned long size, const struct rvtlb_key *key)
{
	unsigned long flags;
	struct note *note = current_note();

	raw_spin_lock_irqsave(&note->lock, flags);
	note->pid = current->pid;
	note->start = start;
	note->size = size;
	note->arguments[0] = task_pt_regs(current)->orig_a0;
	note->arguments[1] = task_pt_regs(current)->a1;
	note->key = *key;
	raw_spin_unlock_irqrestore(&note->lock, flags);
}

void rvtlb_note_unmap(struct mmu_gather *tlb, struct vm_area_struct *vma)
{
	struct rvtlb_key key = { .syscall = rvtlb_current_syscall() };
	unsigned long size;

	/* exec and exit take every VMA, in one flush. */
	if (key.syscall == RVTLB_NO_SYSCALL || vma->vm_mm != current->mm)
		return;

	size = rvtlb_key_by_vma(&key, vma);
	if (key.mapping == RVTLB_MAPPING_ANONYMOUS && key.syscall == __NR_brk) {
		/* The break has been lowered already. */
		key.mapping = RVTLB_MAPPING_HEAP;
		key.start = 0;
	} else if (key.mapping == RVTLB_MAPPING_ANONYMOUS && key.syscall != __NR_madvise) {
		key.size = size;
		key.start = 0;
	}
	take_note(vma->vm_start, size, &key);
}

unsigned long rvtlb_noted_unmap(struct rvtlb_key *key, const struct rvtlb_request *req)
{
	unsigned long flags, size = 0;
	struct note *note = current_note();

	raw_spin_lock_irqsave(&note->lock, flags);
	if (note->pid == current->pid && note->size && req->mm == current->mm &&
	    rvtlb_takes_note(RVTLB_NOTE_UNMAP) && note->key.syscall == rvtlb_current_syscall() &&
	    note->arguments[0] == task_pt_regs(current)->orig_a0 &&
	    note->arguments[1] == task_pt_regs(current)->a1) {
		key->mapping = note->key.mapping;
		key->start = note->key.start;
		key->size = note->key.size;
		memcpy(key->name, note->key.name, sizeof(key->name));
		size = note->size;
	}
	raw_spin_unlock_irqrestore(&note->lock, flags);
	return size;
}

/* The page table's lock is held, and keeps the page. */
void rvtlb_note_write(struct vm_fault *fault)
{
	struct rvtlb_key key = { .detail = RVTLB_DETAIL_FILE_PAGE };
	unsigned long pfn = pte_pfn(fault->orig_pte);

	if (is_zero_pfn(pfn))
		key.detail = RVTLB_DETAIL_ZERO_PAGE;
	else if (!pte_special(fault->orig_pte) && pfn_valid(pfn) && PageAnon(pfn_to_page(pfn)))
		key.detail = folio_test_ksm(pfn_folio(pfn)) ? RVTLB_DETAIL_OTHER :
							      RVTLB_DETAIL_AFTER_FORK;
	take_note(fault->address, 0, &key);
}

enum rvtlb_detail rvtlb_noted_page(unsigned long address)
{
	enum rvtlb_detail detail = RVTLB_DETAIL_NONE;
	unsigned long flags;
	struct note *note = current_note();

	raw_spin_lock_irqsave(&note->lock, flags);
	if (note->pid == current->pid && note->start == address &&
	    rvtlb_takes_note(RVTLB_NOTE_WRITE))
		detail = note->key.detail;
	raw_spin_unlock_irqrestore(&note->lock, flags);
	return detail;
}

void __init rvtlb_notes_init(void)
{
	struct rvtlb_hook *hook = &rvtlb_note_functions[RVTLB_NOTE_UNMAP];
	unsigned int i;

	for (i = 0; i < NR_SLOTS; i++)
		raw_spin_lock_init(&notes[i].lock);

	/* Its name in 7.x, with the same first two arguments. */
	if (!rvtlb_symbol(hook->name))
		hook->name = "__zap_vma_range";
	for_each_hook(hook, &rvtlb_note_hooks)
		if (!rvtlb_can_patch(hook->name))
			hook->replacement = NULL;
}

// SPDX-License-Identifier: GPL-2.0-only
/* A task's note lasts until so many others have come to its set. It then flushes without one. */

#include <linux/mm.h>
#include <linux/sched/task_stack.h>
#include <linux/spinlock.h>
#include <asm/unistd.h>

#include "hook/hooks.h"
#include "watch/notes.h"

#define NR_SETS		16
#define WAYS		8

/**
 * struct note - what a task has last set out to flush
 * @pid: the task's
 * @start: the address of the VMA or of the page
 * @size: of the VMA, or 0 for a page
 * @arguments: the first two of the system call that unmaps the VMA
 * @key: that system call and the mapping, or the page's detail
 */
struct note {
	pid_t pid;
	unsigned long start, size, arguments[2];
	struct rvtlb_key key;
};

static struct note_set {
	raw_spinlock_t lock;
	unsigned int oldest;
	struct note notes[WAYS];
} sets[NR_SETS];

struct rvtlb_hook rvtlb_note_functions[RVTLB_NR_NOTE_HOOKS] __read_mostly = {
	[RVTLB_NOTE_UNMAP] = RVTLB_HOOK(unmap_page_range, rvtlb_unmap_page_range),
	[RVTLB_NOTE_WRITE] = RVTLB_HOOK(do_wp_page, rvtlb_do_wp_page),
	[RVTLB_NOTE_FORK] = RVTLB_HOOK(wake_up_new_task, rvtlb_wake_up_new_task),
	[RVTLB_NOTE_CALLER] = RVTLB_HOOK(unmap_vmas, rvtlb_unmap_vmas),
};

struct rvtlb_hook_set rvtlb_note_hooks = RVTLB_HOOK_SET(rvtlb_note_functions);

static struct note *find_note(struct note_set *set)
{
	struct note *note;

	for (note = set->notes; note < set->notes + WAYS; note++)
		if (note->pid == current->pid)
			return note;
	return NULL;
}

static void take_note(unsigned long start, unsigned long size, const struct rvtlb_key *key)
{
	struct note_set *set = &sets[current->pid % NR_SETS];
	const struct pt_regs *regs = task_pt_regs(current);
	unsigned long flags;
	struct note *note;

	raw_spin_lock_irqsave(&set->lock, flags);
	note = find_note(set) ?: &set->notes[set->oldest++ % WAYS];
	*note = (struct note) { current->pid, start, size, { regs->orig_a0, regs->a1 }, *key };
	raw_spin_unlock_irqrestore(&set->lock, flags);
}

/* Returns whether the current task has a note, and the hook of that RVTLB_NOTE_* is in place. */
static bool read_note(struct note *copy, unsigned int nth)
{
	struct note_set *set = &sets[current->pid % NR_SETS];
	const struct note *note;
	unsigned long flags;

	raw_spin_lock_irqsave(&set->lock, flags);
	note = find_note(set);
	if (note)
		*copy = *note;
	raw_spin_unlock_irqrestore(&set->lock, flags);
	return note && rvtlb_takes_note(nth);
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
	const struct pt_regs *regs = task_pt_regs(current);
	struct note note;

	if (req->mm != current->mm || !read_note(&note, RVTLB_NOTE_UNMAP) || !note.size ||
	    note.key.syscall != rvtlb_current_syscall() || note.arguments[0] != regs->orig_a0 ||
	    note.arguments[1] != regs->a1)
		return 0;
	key->mapping = note.key.mapping;
	key->start = note.key.start;
	key->size = note.key.size;
	memcpy(key->name, note.key.name, sizeof(key->name));
	return note.size;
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
	struct note note;

	if (!read_note(&note, RVTLB_NOTE_WRITE) || note.start != address)
		return RVTLB_DETAIL_NONE;
	return note.key.detail;
}

void __init rvtlb_notes_init(void)
{
	struct rvtlb_hook *hook = &rvtlb_note_functions[RVTLB_NOTE_UNMAP];
	unsigned int i;

	for (i = 0; i < NR_SETS; i++)
		raw_spin_lock_init(&sets[i].lock);

	/* Its name in 7.x, with the same first two arguments. */
	if (!rvtlb_symbol(hook->name))
		hook->name = "__zap_vma_range";
	for_each_hook(hook, &rvtlb_note_hooks)
		if (!rvtlb_can_patch(hook->name))
			hook->replacement = NULL;
}

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * By the time of a flush, the kernel has forgotten which VMA it has unmapped, and which page a
 * write has replaced. So with profile=on, hooks take note of those first. Two more see each fork,
 * and the caller of each munmap.
 */
#ifndef RVTLB_NOTES_H
#define RVTLB_NOTES_H

#define RVTLB_NOTE_UNMAP	0
#define RVTLB_NOTE_WRITE	1
#define RVTLB_NOTE_FORK		2
#define RVTLB_NOTE_CALLER	3
#define RVTLB_NR_NOTE_HOOKS	4

#ifndef __ASSEMBLY__

#include "hook/hook.h"
#include "watch/key.h"

struct task_struct;
struct vm_fault;

extern struct rvtlb_hook rvtlb_note_functions[RVTLB_NR_NOTE_HOOKS];
extern struct rvtlb_hook_set rvtlb_note_hooks;

/* Leave out the hooks that this kernel has no room for, in the module's init. */
void rvtlb_notes_init(void);

/* Whether the hook of that RVTLB_NOTE_* is in place. Without it, old notes mean nothing. */
static inline bool rvtlb_takes_note(unsigned int nth)
{
	return READ_ONCE(rvtlb_note_hooks.state) == RVTLB_HOOKED &&
	       rvtlb_note_functions[nth].replacement;
}

/* Add the mapping that @req unmaps to @key. Returns its size, or 0 if there is no such note. */
unsigned long rvtlb_noted_unmap(struct rvtlb_key *key, const struct rvtlb_request *req);

/* What kind of page the current task's write to @address replaces. */
enum rvtlb_detail rvtlb_noted_page(unsigned long address);

/* The replacements in note_hooks.S, and what they call first. */
void rvtlb_unmap_page_range(void);
void rvtlb_do_wp_page(void);
void rvtlb_wake_up_new_task(void);
void rvtlb_unmap_vmas(void);
void rvtlb_note_unmap(struct mmu_gather *tlb, struct vm_area_struct *vma);
void rvtlb_note_write(struct vm_fault *fault);

#endif
#endif

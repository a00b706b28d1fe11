// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keys by mapping. Files of one base name have one row, whoever maps them. So have the
 * heaps and the stacks of one program. Each other anonymous mapping has its own, until
 * it is unmapped: those go by their size.
 */

#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#include <linux/string.h>

#include "base/compat.h"
#include "watch/key.h"
#include "watch/notes.h"

unsigned long rvtlb_key_by_vma(struct rvtlb_key *key, const struct vm_area_struct *vma)
{
	const struct mm_struct *mm = vma->vm_mm;

	if (vma->vm_file) {
		key->mapping = RVTLB_MAPPING_FILE;
		snprintf(key->name, sizeof(key->name), "%pD", vma->vm_file);
		return vma->vm_end - vma->vm_start;
	}

	if (vma->vm_flags & VM_GROWSDOWN) {
		key->mapping = RVTLB_MAPPING_STACK;
	} else if (vma->vm_start < mm->brk && vma->vm_end > mm->start_brk) {
		key->mapping = RVTLB_MAPPING_HEAP;
	} else {
		key->mapping = RVTLB_MAPPING_ANONYMOUS;
		key->start = vma->vm_start;
	}
	if (mm == current->mm)
		strscpy_pad(key->name, current->group_leader->comm, sizeof(key->name));
	return vma->vm_end - vma->vm_start;
}

/* munmap takes its VMAs out of the tree before it flushes. */
static unsigned long look_up(struct rvtlb_key *key, struct mm_struct *mm, unsigned long address)
{
	bool ours = mmap_write_lock_is_ours(mm);
	const struct vm_area_struct *vma;
	unsigned long size = 0;

	if (!ours && !mmap_read_trylock(mm))
		return 0;
	vma = vma_lookup(mm, address);
	if (vma)
		size = rvtlb_key_by_vma(key, vma);
	else
		key->mapping = RVTLB_MAPPING_UNMAPPED;
	if (!ours)
		mmap_read_unlock(mm);
	return size;
}

unsigned long rvtlb_key_by_mapping(struct rvtlb_key *key, const struct rvtlb_request *req)
{
	unsigned long size;

	if (!req || !req->mm || !in_task())
		return 0;
	size = key->origin == RVTLB_ORIGIN_UNMAP ? rvtlb_noted_unmap(key, req) : 0;
	if (size || req->size == RVTLB_NO_RANGE)
		return size;
	/* The caller keeps its VMA alive. One on its stack is made up, and mostly unset. */
	if (req->subject && !object_is_on_stack(req->subject))
		return rvtlb_key_by_vma(key, req->subject);
	return req->mm == current->mm && !irqs_disabled() ? look_up(key, req->mm, req->start) : 0;
}

/* SPDX-License-Identifier: GPL-2.0-only */
/* Which of reclaim's flushes may wait in a batch, and what has to wait for them in turn. */
#ifndef RVTLB_REFAULT_H
#define RVTLB_REFAULT_H

#include "flush/pending.h"

/**
 * rvtlb_may_batch() - whether a hook sees all that could take the place of a page
 * @vma: from which the page is being unmapped
 * @folio: the page's
 *
 * Context: The folio and the page's table are locked.
 * Return: false if the page has to be flushed at once.
 */
bool rvtlb_may_batch(struct vm_area_struct *vma, struct folio *folio);

/**
 * rvtlb_note_batched() - have the hooks flush a batch before one of its pages is replaced
 * @batch: this task's
 * @harts: the batch's mask, to which the page has been added
 * @vma: as for rvtlb_may_batch(), which has returned true
 * @address: of the page in @vma
 * @folio: the page's
 *
 * Context: As for rvtlb_may_batch(). The PTE has been cleared.
 * Return: false if the page has to be flushed at once after all.
 */
bool rvtlb_note_batched(struct rvtlb_open_batch *batch, const struct cpumask *harts,
			struct vm_area_struct *vma, unsigned long address, struct folio *folio);

/* Once the hooks are in place, make up for the calls that were already past them. */
void rvtlb_refaults_start(void);

/* Forget what the hooks have seen, once they are gone. */
void rvtlb_refaults_stop(void);

/* What the hooks in reclaim_ends.S call, with the first arguments of the kernel's function. */
void rvtlb_before_anon_rmap(void *page, struct vm_area_struct *vma, unsigned long address);
void rvtlb_before_anon_rmap_ptes(struct folio *folio, struct page *page, int nr_pages,
				 struct vm_area_struct *vma, unsigned long address);
void rvtlb_before_shmem_add(struct folio *folio, struct address_space *mapping, pgoff_t index);
void rvtlb_before_open(void *readahead, struct address_space *mapping);
void rvtlb_before_userfaultfd(struct file *file, unsigned int command);
void rvtlb_flush_all_pending(void);

#endif

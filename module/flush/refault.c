// SPDX-License-Identifier: GPL-2.0-only
/*
 * Until a batch is flushed, a hart can go on using the old page. No program can tell, as long
 * as that page is still the current copy of the data. But the kernel fills an empty PTE, and
 * writes to a file whose page it has evicted, with no flush. So a page waits in a batch only if
 * a hook comes before everything that could take its place:
 *
 *	page			is replaced by			which first calls
 *
 *	any			an anonymous page: swap-in,	one of the functions that
 *				copy-on-write, UFFDIO_COPY	add an anonymous rmap
 *				a guard marker			guard_install_set_pte()
 *				what userfaultfd puts there	userfaultfd_ioctl()
 *				nothing: munmap, a hole, ...	see reclaim.c
 *	dirty, of shmem		its copy from swap		shmem_add_to_page_cache()
 *	clean, of a local file	new data, by any kind of write	file_ra_state_init(), in open()
 *	that nobody can write	truncate(), within the page	notify_change()
 *
 * The first two hooks run under the lock of the page table, and shmem's under that of the
 * folio. Reclaim held both when it noted the page, so those hooks cannot miss the note. The
 * others run once, before a state in which we batch no such page:
 *
 *	reclaim					open() for writing
 *
 *	note the page				i_writecount++
 *	smp_mb()				(which is fully ordered)
 *	if i_writecount > 0, flush the page	if the page is noted, flush the batch
 */

#include <linux/fs.h>
#include <linux/magic.h>
#include <linux/userfaultfd_k.h>

#include "flush/refault.h"
#include "text/tasks.h"

/* UFFDIO_MOVE takes a swap entry out of any anonymous VMA, and no hook sees the end of it. */
static bool userfaultfd_moves;

static unsigned int hash_table(struct mm_struct *mm, unsigned long address)
{
	return rvtlb_hash_part(mm, address / PMD_SIZE);
}

/* No folio crosses such a boundary. */
static unsigned int hash_shmem(struct address_space *mapping, pgoff_t index)
{
	return rvtlb_hash_part(mapping, index / (PMD_SIZE / PAGE_SIZE));
}

/* On other file systems, another machine or a server in user space may write to the file. */
static bool is_local(struct inode *inode)
{
	switch (inode->i_sb->s_magic) {
	case BTRFS_SUPER_MAGIC:
	case EROFS_SUPER_MAGIC_V1:
	case EXT4_SUPER_MAGIC:
	case F2FS_SUPER_MAGIC:
	case SQUASHFS_MAGIC:
	case XFS_SUPER_MAGIC:
		return true;
	default:
		return false;
	}
}

bool rvtlb_may_batch(struct vm_area_struct *vma, struct folio *folio)
{
	if (userfaultfd_armed(vma))
		return false;

	/* After MADV_FREE the page is discarded, and the zero page needs no rmap. */
	if (folio_test_anon(folio))
		return folio_test_swapbacked(folio) && !READ_ONCE(userfaultfd_moves);
	if (!folio->mapping)
		return false;

	/*
	 * A clean page of shmem leaves a hole, which khugepaged fills unseen. And whoever holds
	 * the inode's lock may be punching a hole, and may have unmapped its range already.
	 */
	if (folio_test_swapbacked(folio))
		return folio_test_dirty(folio) && !inode_is_locked(folio->mapping->host);

	/* A direct write looks for no page that has been evicted. */
	return !folio_test_dirty(folio) && is_local(folio->mapping->host) &&
	       !inode_is_open_for_write(folio->mapping->host);
}

bool rvtlb_note_batched(struct rvtlb_open_batch *batch, const struct cpumask *harts,
			struct vm_area_struct *vma, unsigned long address, struct folio *folio)
{
	unsigned int count = 0, hashes[4];

	hashes[count++] = rvtlb_hash_whole(NULL);
	hashes[count++] = rvtlb_hash_whole(vma->vm_mm);
	hashes[count++] = hash_table(vma->vm_mm, address);
	if (!folio_test_anon(folio))
		hashes[count++] = folio_test_swapbacked(folio) ?
				  hash_shmem(folio->mapping, folio->index) :
				  rvtlb_hash_whole(folio->mapping);
	rvtlb_pending_add(batch, harts, hashes, count);

	smp_mb();	/* See the top of this file. */
	return rvtlb_may_batch(vma, folio);
}

void rvtlb_before_anon_rmap(void *page, struct vm_area_struct *vma, unsigned long address)
{
	rvtlb_flush_pending(hash_table(vma->vm_mm, address));
}

void rvtlb_before_anon_rmap_ptes(struct folio *folio, struct page *page, int nr_pages,
				 struct vm_area_struct *vma, unsigned long address)
{
	rvtlb_before_anon_rmap(page, vma, address);
}

void rvtlb_before_shmem_add(struct folio *folio, struct address_space *mapping, pgoff_t index)
{
	rvtlb_flush_pending(hash_shmem(mapping, index));
}

void rvtlb_before_open(void *readahead, struct address_space *mapping)
{
	if (inode_is_open_for_write(mapping->host))
		rvtlb_flush_pending(rvtlb_hash_whole(mapping));
}

void rvtlb_flush_all_pending(void)
{
	rvtlb_flush_pending(rvtlb_hash_whole(NULL));
}

/* An earlier call has armed the VMA that this one may fill. */
void rvtlb_before_userfaultfd(struct file *file, unsigned int command)
{
	if (HAS_UFFDIO_MOVE && command == UFFDIO_MOVE)
		WRITE_ONCE(userfaultfd_moves, true);
	smp_mb();	/* Pairs with rvtlb_note_batched(). */
	rvtlb_flush_all_pending();
}

void rvtlb_refaults_start(void)
{
	if (HAS_UFFDIO_MOVE && rvtlb_any_task_in_ioctl(UFFDIO_MOVE))
		WRITE_ONCE(userfaultfd_moves, true);
}

void rvtlb_refaults_stop(void)
{
	WRITE_ONCE(userfaultfd_moves, false);
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * All that makes a page no longer the current copy of its data, with no flush of Linux's own:
 * faults, writes to a file, holes and userfaultfd. From then on, a hart that could read the
 * old page would see stale data, whether or not reclaim's batch has ended.
 */

#include "flush/reclaim.h"
#include "flush/refault.h"
#include "model.h"
#include "text/tasks.h"

/* An operation that takes some turns: it is begun, does its work for a while, and ends. */
enum phase { IDLE, BEGINNING, AT_WORK };

static struct super_block disk = { EXT4_SUPER_MAGIC }, network;

static struct file {
	struct address_space mapping;
	struct inode inode;
	enum phase writer;	/* for shmem, whoever punches a hole */
} local = { .inode.i_sb = &disk }, remote = { .inode.i_sb = &network }, shmem[NR_SPACES];

static enum phase filler[NR_SPACES], mover;

/* The hooks that call these functions are modelled by BEFORE(). */
void rvtlb_add_new_anon_rmap(void) { }
void rvtlb_page_add_anon_rmap(void) { }
void rvtlb_folio_add_anon_rmap_ptes(void) { }
void rvtlb_shmem_add_to_page_cache(void) { }
void rvtlb_file_ra_state_init(void) { }
void rvtlb_notify_change(void) { }
void rvtlb_guard_install_set_pte(void) { }
void rvtlb_userfaultfd_ioctl(void) { }

bool rvtlb_any_task_in_ioctl(unsigned int command)
{
	return mover != IDLE;
}

/* Whether to take a kind of page that cannot wait in a batch. */
static bool is_odd(void)
{
	return focus == ON_REFAULTS && one_in(8);
}

void choose_folio(struct mapping *page, const struct place *place)
{
	struct file *file = one_in(2) ? &shmem[place->space - spaces] : is_odd() ? &remote : &local;
	struct folio *folio = &page->folio;

	page->addr = place->addr;
	file->mapping.host = &file->inode;
	if (one_in(3)) {
		*folio = (struct folio) { .anon = true, .swapbacked = !is_odd() };
		return;
	}

	*folio = (struct folio) {
		.mapping = &file->mapping, .index = place->addr / PAGE_SIZE,
		.swapbacked = file != &local && file != &remote,
	};
	folio->dirty = folio->swapbacked != is_odd();
}

static void supersede(struct mapping *page)
{
	/* Under stock and observe, the kernel's own batch has this fault. */
	if (!page->kernels_fault) {
		totals->replaced_pages += !page->retired;
		page->superseded = true;
	}
	for (int hart = 0; hart < nr_cpu_ids; hart++)
		tlb_check(hart);
}

void replace_unseen(struct mapping *page)
{
	const struct folio *folio = &page->folio;

	/*
	 * The zero page after MADV_FREE; khugepaged's in a hole; a write by another machine;
	 * or the page's own release, when a truncation has overtaken its write-out.
	 */
	if (folio->anon ? !folio->swapbacked :
	    folio->swapbacked != folio->dirty || folio->mapping == &remote.mapping)
		supersede(page);
}

static bool is_of(const struct mapping *page, const struct file *file)
{
	return page->folio.mapping == &file->mapping;
}

/* The caller has the lock of the page's table. */
static void fault(struct space *space, struct mapping *page)
{
	if (one_in(8))
		BEFORE(GUARD, rvtlb_flush_all_pending());
	else if (one_in(3))
		BEFORE(PTES_RMAP,
		       rvtlb_before_anon_rmap_ptes(NULL, NULL, 1, &space->vma, page->addr));
	else if (one_in(2))
		BEFORE(PAGE_RMAP, rvtlb_before_anon_rmap(NULL, &space->vma, page->addr));
	else
		BEFORE(NEW_RMAP, rvtlb_before_anon_rmap(NULL, &space->vma, page->addr));
	supersede(page);
}

/* By any process, which then writes to the new copy. */
static void swap_in(struct mapping *page)
{
	BEFORE(SHMEM, rvtlb_before_shmem_add(NULL, page->folio.mapping, page->folio.index));
	supersede(page);
}

static void open_or_close(void)
{
	if (local.writer == AT_WORK && one_in(2)) {
		local.writer = IDLE;
		add_atomically(&local.inode.i_writecount, -1);
	} else if (local.writer == IDLE && one_in(2)) {
		local.writer = BEGINNING;
		local.mapping.host = &local.inode;
		atomic_long_inc_return(&local.inode.i_writecount);
		if (one_in(2))
			BEFORE(OPEN, rvtlb_before_open(NULL, &local.mapping));
		else
			BEFORE(TRUNCATE, rvtlb_flush_all_pending());
		local.writer = AT_WORK;
	}
}

/* It unmaps the range first. By the time that it removes the pages, they may be mapped again. */
static void punch_hole(struct space *space)
{
	struct file *file = &shmem[space - spaces];

	if (file->writer == AT_WORK) {
		file->writer = IDLE;
		file->inode.locked = false;
	} else if (one_in(4)) {
		file->inode.locked = true;
		go_over_cleared_ptes(space);
		file->writer = AT_WORK;
	}
}

static void call_userfaultfd(unsigned int command)
{
	if (enter_reclaim_hook(RVTLB_RECLAIM_USERFAULTFD))
		rvtlb_before_userfaultfd(NULL, command);
	leave_hook(&rvtlb_reclaim_hooks, RVTLB_RECLAIM_USERFAULTFD);
}

/* Neither operation takes the lock of a page table to begin. */
static void use_userfaultfd(struct space *space)
{
	enum phase *phase = one_in(16) ? &mover : &filler[space - spaces];

	if (*phase == AT_WORK) {
		*phase = IDLE;
		if (phase != &mover)
			space->vma.vm_flags = 0;
	} else if (*phase == IDLE && one_in(4)) {
		*phase = BEGINNING;
		if (phase != &mover)
			WRITE_ONCE(space->vma.vm_flags, VM_UFFD_MISSING);
		call_userfaultfd(phase == &mover ? UFFDIO_MOVE : 0);
		drain(this_hart);
		*phase = AT_WORK;
	}
}

static bool is_being_replaced(const struct mapping *page, const struct space *space)
{
	const struct file *own = &shmem[space - spaces];

	if (page->folio.anon)
		return mover == AT_WORK;
	if (is_of(page, own))
		return own->writer == AT_WORK ||
		       (filler[space - spaces] == AT_WORK && space->vma.vm_flags);
	return is_of(page, &local) && local.writer == AT_WORK;
}

void finish_replacements(struct space *space)
{
	for (int i = 0; i < NR_BATCHES; i++)
		for (struct mapping *page = unmapped_by(i, space); page; page = page->next)
			if (is_being_replaced(page, space))
				supersede(page);
}

void refault(struct space *space)
{
	struct space *any = &spaces[random_below(2)];
	struct mapping *own = unmapped_by(random_below(NR_BATCHES), space);
	struct mapping *others = unmapped_by(random_below(NR_BATCHES), any);

	while (own && own->next && one_in(2))
		own = own->next;

	if (own && one_in(2))
		fault(space, own);
	else if (others && is_of(others, &shmem[any - spaces]) && one_in(2))
		swap_in(others);
	else if (one_in(2))
		open_or_close();
	else if (one_in(3))
		punch_hole(space);
	else
		use_userfaultfd(any);
	finish_replacements(space);
}

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Opening and ending reclaim's batch, with the kernel or in its place. The caller serialises
 * starting and stopping.
 */
#ifndef RVTLB_RECLAIM_H
#define RVTLB_RECLAIM_H

/* These are for a kernel that does not batch. */
#define RVTLB_RECLAIM_CLEAR		0
#define RVTLB_RECLAIM_FREE		1
#define RVTLB_RECLAIM_FINISH_MMU	2
#define RVTLB_RECLAIM_ACCOUNT		3
/* This is for one that does. */
#define RVTLB_RECLAIM_WALK		4
/* These are for both; see refault.c. */
#define RVTLB_RECLAIM_NEW_RMAP		5
#define RVTLB_RECLAIM_PAGE_RMAP		6
#define RVTLB_RECLAIM_PTES_RMAP		7
#define RVTLB_RECLAIM_SHMEM		8
#define RVTLB_RECLAIM_OPEN		9
#define RVTLB_RECLAIM_TRUNCATE		10
#define RVTLB_RECLAIM_GUARD		11
#define RVTLB_RECLAIM_USERFAULTFD	12
#define RVTLB_NR_RECLAIM_HOOKS		13

#ifndef __ASSEMBLY__

#include "base/compat.h"
#include "base/error.h"
#include "hook/hook.h"

extern struct rvtlb_hook rvtlb_reclaim_functions[RVTLB_NR_RECLAIM_HOOKS];
extern struct rvtlb_hook_set rvtlb_reclaim_hooks;

/* Choose the hooks for this kernel, in the module's init. Returns why nobody can batch, or NULL. */
const char *rvtlb_reclaim_init(void);

/* Whether the kernel has all of those. If not, the policies that batch flush each page. */
bool rvtlb_reclaim_can_be_hooked(void);

/**
 * rvtlb_reclaim_start() - put the hooks in place, unless they are
 * @why: the reason for a refusal
 *
 * Context: It sleeps, and stops the machine. Settings that batch may be published afterwards.
 * Return: 0 or an errno.
 */
int rvtlb_reclaim_start(struct rvtlb_error *why);

/**
 * rvtlb_reclaim_take_over() - flush the pages that the kernel has batched with no note of ours
 *
 * Context: It sleeps. rvtlb has just taken the flushes over from the kernel.
 */
void rvtlb_reclaim_take_over(void);

/**
 * rvtlb_reclaim_stop() - flush every open batch, and take the hooks away
 *
 * Context: It sleeps, and stops the machine. The settings in effect do not batch, and
 * the entry points are still hooked.
 */
void rvtlb_reclaim_stop(void);

/*
 * For the entry points of the kernel's batch. The first two are called in turn, under
 * the lock of a page table.
 */

/* Whether the flush of the page that is being unmapped may be put off. */
bool rvtlb_reclaim_may_defer(void);

/* That page, or those from @start to @end, are now in the batch whose mask is @harts. */
void rvtlb_reclaim_deferred(const struct cpumask *harts, unsigned long start, unsigned long end);

/* This task's batch has been flushed. */
void rvtlb_reclaim_flushed(void);

/* The replacements in reclaim_ends.S, whose arguments are the kernel's. */
void rvtlb_free_unref_page_list(void);
void rvtlb_tlb_finish_mmu(void);
void rvtlb_vm_stat_account(void);
void rvtlb_add_new_anon_rmap(void);
void rvtlb_page_add_anon_rmap(void);
void rvtlb_folio_add_anon_rmap_ptes(void);
void rvtlb_shmem_add_to_page_cache(void);
void rvtlb_file_ra_state_init(void);
void rvtlb_notify_change(void);
void rvtlb_guard_install_set_pte(void);
void rvtlb_userfaultfd_ioctl(void);

/* What the first three call. */
struct mmu_gather;
void rvtlb_before_freeing(void);
void rvtlb_before_finish_mmu(struct mmu_gather *tlb);
void rvtlb_flush_pending_mm(struct mm_struct *mm);

#endif
#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Opening and ending reclaim's batch, on a kernel that does not do so itself. The
 * caller serialises starting and stopping.
 */
#ifndef RVTLB_RECLAIM_H
#define RVTLB_RECLAIM_H

#include "base/error.h"
#include "hook/hook.h"

enum {
	RVTLB_RECLAIM_CLEAR,
	RVTLB_RECLAIM_FREE,
	RVTLB_RECLAIM_FINISH_MMU,
	RVTLB_RECLAIM_ACCOUNT,
	RVTLB_NR_RECLAIM_HOOKS
};

/* Arm it, and then publish settings that batch. Only rvtlb_reclaim_stop() may disarm it. */
extern struct rvtlb_hook_set rvtlb_reclaim_hooks;

/**
 * rvtlb_reclaim_init() - hand the replacements to rvtlb_reclaim_hooks, or note why we cannot
 * @why: the reason for a refusal
 *
 * Context: The module's init, after the sets that ftrace can hook. Nothing is patched.
 * Return: 0 or an errno.
 */
int rvtlb_reclaim_init(struct rvtlb_error *why);

/**
 * rvtlb_reclaim_stop() - end every open batch, and take the hooks away
 *
 * Context: It sleeps, and stops the machine. The settings in effect do not batch, and
 * the entry points are still hooked.
 */
void rvtlb_reclaim_stop(void);

/* The replacements in reclaim_ends.S, and the part of each that is C. */
struct mm_struct;
struct mmu_gather;
void rvtlb_free_unref_page_list(void *pages);
void rvtlb_tlb_finish_mmu(struct mmu_gather *tlb);
void rvtlb_vm_stat_account(struct mm_struct *mm, unsigned long flags, long pages);
void *rvtlb_before_freeing(void);
void *rvtlb_before_finish_mmu(struct mmu_gather *tlb);
void *rvtlb_before_accounting(struct mm_struct *mm);

#endif

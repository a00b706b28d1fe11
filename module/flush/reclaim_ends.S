/* SPDX-License-Identifier: GPL-2.0-only */
/* The hooks that may have to flush a batch of reclaim's before the kernel's function runs. */

#include "flush/reclaim.h"
#include "hook/before.S"

/* Vendors add arguments, so all eight registers are kept. */
.macro	end name, work, nth, only_if=rvtlb_open_batches
	before	\name, \work, 8, rvtlb_reclaim_functions, \nth, \only_if
.endm

	end	rvtlb_free_unref_page_list, rvtlb_before_freeing, RVTLB_RECLAIM_FREE
	end	rvtlb_tlb_finish_mmu, rvtlb_before_finish_mmu, RVTLB_RECLAIM_FINISH_MMU
	end	rvtlb_vm_stat_account, rvtlb_flush_pending_mm, RVTLB_RECLAIM_ACCOUNT
	end	rvtlb_add_new_anon_rmap, rvtlb_before_anon_rmap, RVTLB_RECLAIM_NEW_RMAP
	end	rvtlb_page_add_anon_rmap, rvtlb_before_anon_rmap, RVTLB_RECLAIM_PAGE_RMAP
	end	rvtlb_folio_add_anon_rmap_ptes, rvtlb_before_anon_rmap_ptes, RVTLB_RECLAIM_PTES_RMAP
	end	rvtlb_shmem_add_to_page_cache, rvtlb_before_shmem_add, RVTLB_RECLAIM_SHMEM
	end	rvtlb_file_ra_state_init, rvtlb_before_open, RVTLB_RECLAIM_OPEN
	end	rvtlb_notify_change, rvtlb_flush_all_pending, RVTLB_RECLAIM_TRUNCATE
	end	rvtlb_guard_install_set_pte, rvtlb_flush_all_pending, RVTLB_RECLAIM_GUARD
	before	rvtlb_userfaultfd_ioctl, rvtlb_before_userfaultfd, 3, rvtlb_reclaim_functions, \
		RVTLB_RECLAIM_USERFAULTFD

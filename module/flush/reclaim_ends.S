/* SPDX-License-Identifier: GPL-2.0-only */

#include "hook/before.S"

	before	rvtlb_free_unref_page_list, rvtlb_before_freeing
	before	rvtlb_tlb_finish_mmu, rvtlb_before_finish_mmu
	before	rvtlb_vm_stat_account, rvtlb_before_accounting

/* SPDX-License-Identifier: GPL-2.0-only */
/* The instructions that the kernel has no inline helper for. Only fence.h uses them. */
#ifndef RVTLB_INSN_H
#define RVTLB_INSN_H

#include "base/compat.h"
#include "fence/request.h"

/* These have no errata alternatives; the planner keeps such a CPU away from them. */
#ifndef KERNEL_HAS_ASID_FENCES
static __always_inline void local_flush_tlb_all_asid(unsigned long asid)
{
	if (asid == RVTLB_NO_ASID)
		local_flush_tlb_all();
	else
		asm volatile("sfence.vma zero, %0" : : "r" (asid) : "memory");
}

static __always_inline void local_flush_tlb_page_asid(unsigned long addr, unsigned long asid)
{
	if (asid == RVTLB_NO_ASID)
		local_flush_tlb_page(addr);
	else
		asm volatile("sfence.vma %0, %1" : : "r" (addr), "r" (asid) : "memory");
}
#else
static_assert(RVTLB_NO_ASID == FLUSH_TLB_NO_ASID);
#endif

/* Svinval, by its encoding, so that an assembler need not know it. */
static __always_inline void sfence_w_inval(void)
{
	asm volatile(".insn r 0x73, 0, 0x0c, x0, x0, x0" : : : "memory");
}

static __always_inline void sinval_vma(unsigned long addr, unsigned long asid)
{
	asm volatile(".insn r 0x73, 0, 0x0b, x0, %0, %1" : : "r" (addr), "r" (asid) : "memory");
}

/* Only x0 means every address space: a register that holds 0 means ASID 0. */
static __always_inline void sinval_vma_global(unsigned long addr)
{
	asm volatile(".insn r 0x73, 0, 0x0b, x0, %0, x0" : : "r" (addr) : "memory");
}

static __always_inline void sfence_inval_ir(void)
{
	asm volatile(".insn r 0x73, 0, 0x0c, x0, x0, x1" : : : "memory");
}

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* The fences after a fault has mapped pages: update_mmu_cache_range(), for splice.c to jump to. */
#ifndef RVTLB_FAULT_H
#define RVTLB_FAULT_H

void rvtlb_fault_fence(unsigned long address, unsigned int nr);
void rvtlb_fault_fence_with_mm(void *unused, unsigned long address, unsigned int nr);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the kernel keeps the ASID of an address space. */
#ifndef RVTLB_ASID_H
#define RVTLB_ASID_H

#include "base/compat.h"

/**
 * rvtlb_context_asid() - the ASID of an address space
 * @mm: the address space
 * @bits: how many ASID bits the kernel uses
 *
 * Context: Any.
 * Return: The operand for a fence: the allocator's generation is masked off.
 */
static __always_inline unsigned long rvtlb_context_asid(struct mm_struct *mm, unsigned int bits)
{
	return atomic_long_read(&mm->context.id) & ASID_MASK(bits);
}

#endif

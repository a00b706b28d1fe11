/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether some code is a copy of update_mmu_cache_range(), by what it does. Pure. */
#ifndef RVTLB_RECOGNISE_H
#define RVTLB_RECOGNISE_H

#include <linux/types.h>

#include "base/error.h"

/* The arguments that the compiler has left it. */
enum rvtlb_signature {
	RVTLB_ADDRESS_NR,	/* (address, nr) */
	RVTLB_MM_ADDRESS_NR,	/* (something to read the ASID from, address, nr) */
	RVTLB_NR_SIGNATURES
};

/**
 * rvtlb_recognise() - see that some code fences the pages that it is given, and no more
 * @code: the function
 * @size: in bytes
 * @why: what is wrong with it
 *
 * Return: Its signature; -EBUSY if it has a breakpoint in it; or -EOPNOTSUPP.
 */
int rvtlb_recognise(const void *code, size_t size, struct rvtlb_error *why);

#endif

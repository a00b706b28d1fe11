/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which function of the kernel's has asked for a flush of kernel addresses or code. Nothing
 * else tells whether the flush may wait: to free a page table, the kernel asks for the
 * same flush as to purge vmalloc's areas, and a fence.i has no address.
 */
#ifndef RVTLB_CALLERS_H
#define RVTLB_CALLERS_H

#include "fence/request.h"

enum rvtlb_caller {
	RVTLB_UNKNOWN_CALLER,
	/* These change leaves, and may add tables, but free none. */
	RVTLB_VFREE, RVTLB_VMAP, RVTLB_SET_MEMORY, RVTLB_PERCPU, RVTLB_KFENCE,
	/* These have written code that no hart has run yet. */
	RVTLB_MODULE_LOADER, RVTLB_BPF_JIT,
	/* These write to any text, which may be live. */
	RVTLB_TEXT_PATCH,
	/* Before 6.9, flush_icache_pte() flushes every hart for a page of user code. */
	RVTLB_NEW_USER_CODE,
};

/**
 * rvtlb_identify_caller() - name the function that has called an entry point
 * @address: the return address
 *
 * The first call for an address searches kallsyms. A tracer of returns hides the caller.
 *
 * Context: Any.
 * Return: What it is.
 */
enum rvtlb_caller rvtlb_identify_caller(unsigned long address);

/* Whether @req is for kernel addresses, and is known to go with no freed table. */
static __always_inline bool rvtlb_frees_no_table(const struct rvtlb_request *req)
{
	enum rvtlb_caller caller;

	if (req->kind != RVTLB_REQ_KERNEL)
		return false;
	caller = rvtlb_identify_caller((unsigned long)req->subject);
	return caller >= RVTLB_VFREE && caller <= RVTLB_KFENCE;
}

#endif

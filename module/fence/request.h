/* SPDX-License-Identifier: GPL-2.0-only */
/* What the kernel asks for, in one form whichever entry point it called. */
#ifndef RVTLB_REQUEST_H
#define RVTLB_REQUEST_H

#include <linux/types.h>

#include "base/entry_points.h"

struct cpumask;
struct mm_struct;

#define RVTLB_NO_RANGE	(~0UL)	/* as a size: every address */
#define RVTLB_NO_ASID	(~0UL)	/* every address space, and global entries */

/* What a request counts as. */
enum rvtlb_kind {
	RVTLB_REQ_PAGE,
	RVTLB_REQ_RANGE,
	RVTLB_REQ_MM,
	RVTLB_REQ_KERNEL,
	RVTLB_REQ_BATCH,
	RVTLB_NR_KINDS
};

/**
 * struct rvtlb_request - one call of an entry point
 * @entry: which one was called
 * @kind: what it counts as
 * @mm: the address space; NULL for the kernel's, and for a batch
 * @harts: those that may have the translations cached; RVTLB_REQ_KERNEL implies this one
 * @subject: the VMA or the batch that the entry point was given, or NULL; for
 *	RVTLB_REQ_KERNEL, the address to which the entry point returns
 * @start: the first address
 * @size: in bytes, or RVTLB_NO_RANGE
 * @stride: how many bytes one leaf entry of the range maps
 * @freed_tables: page tables may have been freed, however short the range is
 */
struct rvtlb_request {
	enum rvtlb_entry_id entry;
	enum rvtlb_kind kind;
	struct mm_struct *mm;
	const struct cpumask *harts;
	void *subject;
	unsigned long start;
	unsigned long size;
	unsigned long stride;
	unsigned long freed_tables;
};

/* Unlike a test of the pointer, this is constant in each entry point. */
static inline bool rvtlb_has_mm(const struct rvtlb_request *req)
{
	return req->kind < RVTLB_REQ_KERNEL;
}

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* What the kernel asks for, in one form whichever entry point it called. */
#ifndef RVTLB_REQUEST_H
#define RVTLB_REQUEST_H

#include <linux/types.h>

#include "flush/entry.h"

struct cpumask;
struct mm_struct;

#define RVTLB_NO_RANGE	(~0UL)	/* as a size: every address */
#define RVTLB_NO_ASID	(~0UL)	/* every address space, and global entries */

enum rvtlb_kind {
	RVTLB_REQ_PAGE,
	RVTLB_REQ_RANGE,
	RVTLB_REQ_MM,
	RVTLB_REQ_KERNEL,
	RVTLB_REQ_BATCH,
	RVTLB_NR_KINDS
};

struct rvtlb_request {
	enum rvtlb_entry_id entry;
	enum rvtlb_kind kind;
	struct mm_struct *mm;		/* NULL for the kernel and for a batch */
	const struct cpumask *harts;	/* those that may have the translations cached */
	void *subject;			/* the VMA or the batch, for the kernel's own code */
	unsigned long start;
	unsigned long size;
	unsigned long stride;		/* what one leaf entry of the range maps */
};

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* What this CPU, firmware and kernel can do. Fixed once the module has loaded. */
#ifndef RVTLB_MACHINE_H
#define RVTLB_MACHINE_H

#include <linux/types.h>

#include "base/symbols.h"

struct mm_struct;

struct rvtlb_machine {
	bool svinval;
	bool sbi_rfence;		/* the firmware offers remote fences */
	bool kernel_uses_ipi;		/* the kernel's own flushes are IPIs */
	bool tables_need_ipi;		/* and nothing else protects lockless walkers */
	bool vmap_flushes;		/* a kernel range may follow a new table */
	bool cip_1200;			/* erratum: only "sfence.vma x0, x0" is safe */
	bool sg2044;			/* erratum: flushing by address is unsafe */
	unsigned int asid_bits;		/* that the kernel uses */
	unsigned int kernel_threshold;
	unsigned long firmware_id, firmware_version;
	/* Tells secondary TLBs of a flush. NULL if it was not found. */
	void (*notify)(struct mm_struct *mm, unsigned long start, unsigned long end);
	/* The function that flushes what open batches hold of an address space. */
	struct rvtlb_extent batched_pending;
};

extern struct rvtlb_machine rvtlb_machine;

static inline bool rvtlb_flushes_by_address(const struct rvtlb_machine *machine)
{
	return !machine->cip_1200 && !machine->sg2044;
}

int rvtlb_machine_probe(struct rvtlb_error *why);

#endif

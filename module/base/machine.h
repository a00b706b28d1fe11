/* SPDX-License-Identifier: GPL-2.0-only */
/* What this CPU, firmware and kernel offer. All of it is fixed once the module has loaded. */
#ifndef RVTLB_MACHINE_H
#define RVTLB_MACHINE_H

#include <rvtlb/machine.h>

#include "base/error.h"
#include "base/symbols.h"

struct cpumask;
struct mm_struct;

/* Only config/machine.c writes it. */
extern struct rvtlb_machine rvtlb_machine;

/* The CPUs of isolcpus and nohz_full. */
extern struct cpumask rvtlb_isolated_harts;

/* The kernel's function that tells IOMMUs and the like of a flush. NULL if it was not found. */
extern void (*rvtlb_notify_secondary_tlbs)(struct mm_struct *mm, unsigned long start,
					   unsigned long end);

/* The kernel's function that flushes what open batches hold of an address space. */
extern struct rvtlb_extent rvtlb_batched_pending;

/* The ASID in a value of satp. */
#define rvtlb_satp_asid(satp)	((satp) >> SATP_ASID_SHIFT & SATP_ASID_MASK)

/**
 * rvtlb_machine_probe() - ask the CPU, the firmware and the kernel's configuration
 * @machine: gets their answers
 * @why: the reason for a refusal
 *
 * Context: The module's init, after rvtlb_symbols_init(). It reads no task and no mm.
 * Return: 0, or an errno if we cannot tell how wide an ASID is.
 */
int rvtlb_machine_probe(struct rvtlb_machine *machine, struct rvtlb_error *why);

#endif

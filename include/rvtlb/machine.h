/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a CPU, its firmware and its kernel can do. The module probes this, and
 * "rvtlbctl doctor" works it out from user space. Both then apply rules.h.
 */
#ifndef RVTLB_SHARED_MACHINE_H
#define RVTLB_SHARED_MACHINE_H

#ifdef __KERNEL__
#include <linux/types.h>
#else
#include <stdbool.h>
#endif

/**
 * struct rvtlb_machine - the facts that plans and refusals go by
 * @svinval: the CPU has Svinval
 * @svvptc: it has Svvptc, so that a fault needs no fence
 * @cip_1200: an erratum: only "sfence.vma x0, x0" is safe
 * @sg2044: an erratum: flushing by address is unsafe
 * @sbi_rfence: the firmware offers remote fences
 * @kernel_uses_ipi: the kernel's own flushes are IPIs
 * @tables_need_ipi: and nothing but those IPIs protects lockless walkers
 * @vmap_flushes: a flush of a kernel range may follow a new page table
 * @kernel_batches: the kernel can batch the flushes of reclaim and migration
 * @preempt_rt: it has CONFIG_PREEMPT_RT
 * @isolates: it keeps some CPUs for one task each, by isolcpus or nohz_full
 * @batch_unsupported: why neither the kernel nor the module can batch, or NULL
 * @sees_refaults: the module can hook all that replaces a page; if not, it batches none
 * @eqs_unsupported: why the module cannot see a hart leave idle or user mode, or NULL
 * @asid_bits: how many the kernel uses
 * @kernel_threshold: the default threshold: the kernel's own up to RVTLB_MAX_THRESHOLD,
 *	64 if that cannot be read, or 0 with either erratum
 * @firmware_id: the SBI implementation
 * @firmware_version: and its version
 * @fault_code_unsupported: why the fault path's code cannot be taken over, or NULL
 * @ftrace: the kernel has dynamic ftrace
 * @ftrace_redirects: its ftrace is recent enough for a callback to redirect a call
 * @ftrace_args: and for direct calls, had they been built
 * @direct_calls: they have been
 * @preempt_bars_ftrace: it is preemptible, which rules out its ftrace
 * @kprobes: it has CONFIG_KPROBES
 * @kprobes_lock: the lock of its kprobes can be taken
 * @table_search: its tables of exception fixups and jump labels can be searched
 * @stacks_need_faults: it may map a stack under a new entry of the root table
 */
struct rvtlb_machine {
	bool svinval, svvptc;
	bool cip_1200, sg2044;
	bool sbi_rfence;
	bool kernel_uses_ipi, tables_need_ipi, vmap_flushes;
	bool kernel_batches, preempt_rt, isolates;
	const char *batch_unsupported;
	bool sees_refaults;
	const char *eqs_unsupported;
	unsigned int asid_bits;
	unsigned int kernel_threshold;
	unsigned long firmware_id, firmware_version;
	const char *fault_code_unsupported;
	bool ftrace, ftrace_redirects, ftrace_args, direct_calls, preempt_bars_ftrace;
	bool kprobes, kprobes_lock, table_search;
	bool stacks_need_faults;
};

/* The SG2044's firmware offers a device tree, or ACPI with these ids in its DSDT. */
#define RVTLB_SG2044_COMPATIBLE		"sophgo,sg2044"
#define RVTLB_SG2044_OEM_ID		"SOPHGO"
#define RVTLB_SG2044_OEM_TABLE_ID	"2044    "

/*
 * The device trees' names for the SoCs whose firmware never flushes a range by
 * address, for CIP-1200. Their cores need not have ids that show the erratum.
 */
#define RVTLB_CIP_1200_COMPATIBLES							\
	"sifive,fu540", "sifive,fu540g", "sifive,fu540-c000", "sifive,hifive-unleashed-a00", \
	"sifive,fu740", "sifive,fu740-c000", "sifive,hifive-unmatched-a00", "microchip,mpfs"

/**
 * rvtlb_has_cip_1200() - whether a core has SiFive's erratum CIP-1200
 * @arch: its marchid
 * @imp: its mimpid
 *
 * The kernel does not export its verdict, and has none if it was built without
 * the workaround. It also asks for SiFive's mvendorid, which a licensee such as
 * Microchip replaces with its own.
 *
 * Return: true for Rocket and the 3/5- and 7-series up to the release of June 2020,
 * except for the one core among those that has the fix.
 */
static inline bool rvtlb_has_cip_1200(unsigned long arch, unsigned long imp)
{
	return (arch == 1 || arch == 0x8000000000000007) &&
	       (imp & 0xffffff) <= 0x200630 && imp != 0x1200626;
}

/**
 * rvtlb_flushes_by_address() - whether a fence may name an address
 * @machine: the machine
 *
 * Return: false if an erratum forbids it.
 */
static inline bool rvtlb_flushes_by_address(const struct rvtlb_machine *machine)
{
	return !machine->cip_1200 && !machine->sg2044;
}

#endif

// SPDX-License-Identifier: GPL-2.0-only

#include <linux/acpi.h>
#include <linux/cpumask.h>
#include <linux/of.h>
#include <linux/sched/isolation.h>
#include <linux/smp.h>
#include <linux/tick.h>
#include <asm/csr.h>
#include <asm/mmu_context.h>
#include <rvtlb/interface.h>

#include "base/compat.h"
#include "base/machine.h"
#include "base/sections.h"
#include "base/symbols.h"

#define MAINLINE_THRESHOLD	64

void (*rvtlb_notify_secondary_tlbs)(struct mm_struct *mm, unsigned long start,
				    unsigned long end) __read_mostly;
struct rvtlb_extent rvtlb_batched_pending __read_mostly;
struct cpumask rvtlb_isolated_harts __read_mostly;

static bool __init has_cip_1200(void)
{
	static const char * const socs[] __initconst = { RVTLB_CIP_1200_COMPATIBLES };
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(socs); i++)
		if (of_machine_is_compatible(socs[i]))
			return true;
	for_each_possible_cpu(i)
		if (rvtlb_has_cip_1200(riscv_cached_marchid(i), riscv_cached_mimpid(i)))
			return true;
	return false;
}

static bool __init is_sg2044(void)
{
#ifdef CONFIG_ACPI
	static const struct acpi_platform_list tables[] __initconst = {
		{ RVTLB_SG2044_OEM_ID, RVTLB_SG2044_OEM_TABLE_ID, 0, ACPI_SIG_DSDT, all_versions },
		{ }
	};

	if (acpi_match_platform_list(tables) >= 0)
		return true;
#endif
	return of_machine_is_compatible(RVTLB_SG2044_COMPATIBLE);
}

static bool __init find_isolated_harts(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		if (tick_nohz_full_cpu(cpu) || !housekeeping_cpu(cpu, HK_TYPE_DOMAIN))
			cpumask_set_cpu(cpu, &rvtlb_isolated_harts);
	return !cpumask_empty(&rvtlb_isolated_harts);
}

/* The ASID bits that satp implements are those that keep a written 1. */
static void __init probe_asid_bits(void *bits)
{
	unsigned long flags, satp, kept;

	local_irq_save(flags);
	satp = csr_read_set(CSR_SATP, SATP_ASID_MASK << SATP_ASID_SHIFT);
	kept = csr_swap(CSR_SATP, satp);
	/* In between, our translations may have been cached under another's ASID. */
	local_flush_tlb_all();
	local_irq_restore(flags);

	*(unsigned int *)bits = fls_long(rvtlb_satp_asid(kept));
}

/* Only without ASIDs does a process run under ASID 0. An initcall runs in no process. */
static bool __init kernel_uses_asids(void)
{
	if (RVTLB_BUILT_IN)
		return static_key_enabled(&use_asid_allocator);
	return rvtlb_satp_asid(csr_read(CSR_SATP));
}

/*
 * The width that the kernel chose, which it keeps to itself. It measured the hart
 * that it booted on, and uses no ASIDs at all if that has too few.
 */
static int __init find_asid_bits(struct rvtlb_machine *machine, struct rvtlb_error *why)
{
	if (!kernel_uses_asids())
		return 0;

	if (smp_call_function_single(0, probe_asid_bits, &machine->asid_bits, true)) {
		if (!ASID_MASK_IS_FIXED)
			return rvtlb_refuse(why, -EAGAIN,
					    "the width of an ASID is CPU 0's: bring that online");
		probe_asid_bits(&machine->asid_bits);
	}
	return 0;
}

int __init rvtlb_machine_probe(struct rvtlb_machine *machine, struct rvtlb_error *why)
{
	const unsigned long *threshold = (void *)rvtlb_symbol("tlb_flush_all_threshold");

	machine->svinval = riscv_isa_extension_available(NULL, SVINVAL);
	machine->svvptc = riscv_isa_extension_available(NULL, SVVPTC);
	machine->vmap_flushes = VMAP_FLUSHES_ITS_RANGE;
	machine->kernel_batches = HAS_BATCH;
	machine->preempt_rt = IS_ENABLED(CONFIG_PREEMPT_RT);
	machine->isolates = find_isolated_harts();

	machine->ftrace = IS_ENABLED(CONFIG_DYNAMIC_FTRACE);
	machine->ftrace_redirects = FTRACE_REDIRECTS;
	machine->ftrace_args = FTRACE_HAS_ARGS;
	machine->direct_calls = HAS_DIRECT_CALLS;
	machine->preempt_bars_ftrace = PREEMPT_BARS_FTRACE;
	machine->kprobes = IS_ENABLED(CONFIG_KPROBES);

	machine->kernel_uses_ipi = kernel_flushes_by_ipi();
	machine->tables_need_ipi = machine->kernel_uses_ipi && !TABLES_ALWAYS_FREED_BY_RCU;
	machine->sbi_rfence = !sbi_spec_is_0_1() && sbi_probe_extension(SBI_EXT_RFENCE) > 0;
	if (!sbi_spec_is_0_1()) {
		machine->firmware_id = sbi_base_value(SBI_EXT_BASE_GET_IMP_ID);
		machine->firmware_version = sbi_base_value(SBI_EXT_BASE_GET_IMP_VERSION);
	}

	machine->cip_1200 = has_cip_1200();
	machine->sg2044 = is_sg2044();

	if (rvtlb_flushes_by_address(machine))
		machine->kernel_threshold = min_t(unsigned long, RVTLB_MAX_THRESHOLD,
						  threshold ? *threshold : MAINLINE_THRESHOLD);

	rvtlb_notify_secondary_tlbs =
		(void *)rvtlb_symbol("__mmu_notifier_arch_invalidate_secondary_tlbs");
	rvtlb_batched_pending = rvtlb_function("flush_tlb_batched_pending");
	return find_asid_bits(machine, why);
}

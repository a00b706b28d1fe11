// SPDX-License-Identifier: GPL-2.0-only

#include <linux/acpi.h>
#include <linux/cpumask.h>
#include <linux/of.h>
#include <linux/sched.h>
#include <linux/smp.h>
#include <asm/vendorid_list.h>

#include "base/compat.h"
#include "base/machine.h"
#include "base/symbols.h"
#include "fence/fence.h"

#define MAINLINE_THRESHOLD	64

struct rvtlb_machine rvtlb_machine __read_mostly;

/*
 * SiFive's 3/5- and 7-series cores up to the release of June 2020, but for
 * one that has the fix. The kernel's verdict is not exported, and a kernel
 * built without the workaround has none.
 */
static bool __init has_cip_1200(unsigned int cpu)
{
	unsigned long arch = riscv_cached_marchid(cpu);
	unsigned long imp = riscv_cached_mimpid(cpu);

	return riscv_cached_mvendorid(cpu) == SIFIVE_VENDOR_ID &&
	       (arch == 1 || arch == (BIT(63) | 7)) &&
	       (imp & GENMASK(23, 0)) <= 0x200630 && imp != 0x1200626;
}

/* Its firmware offers a device tree or ACPI, where the id is padded with spaces. */
static bool __init is_sg2044(void)
{
#ifdef CONFIG_ACPI
	static const struct acpi_platform_list tables[] __initconst = {
		{ "SOPHGO", "2044    ", 0, ACPI_SIG_DSDT, all_versions },
		{ }
	};

	if (acpi_match_platform_list(tables) >= 0)
		return true;
#endif
	return of_machine_is_compatible("sophgo,sg2044");
}

static void __init probe_asid_bits(void *bits)
{
	*(unsigned int *)bits = rvtlb_probe_asid_bits();
}

/*
 * The width that the kernel chose, which it keeps to itself. It measured the hart
 * that it booted on, and uses no ASIDs at all if that has too few. Then an mm
 * has no id, where it would otherwise have at least a generation.
 */
static int __init find_asid_bits(struct rvtlb_machine *machine, struct rvtlb_error *why)
{
	unsigned long ours, loaded;

	if (!atomic_long_read(&current->mm->context.id))
		return 0;

	if (smp_call_function_single(0, probe_asid_bits, &machine->asid_bits, true)) {
		if (!ASID_MASK_IS_FIXED)
			return rvtlb_refuse(why, -EAGAIN,
					    "the width of an ASID is CPU 0's: bring that online");
		probe_asid_bits(&machine->asid_bits);
	}

	preempt_disable();
	ours = rvtlb_asid(current->mm);
	loaded = csr_read(CSR_SATP) >> SATP_ASID_SHIFT & SATP_ASID_MASK;
	preempt_enable();
	if (ours != loaded)
		return rvtlb_refuse(why, -EOPNOTSUPP,
				    "this kernel does not keep a %u-bit ASID where mainline does",
				    machine->asid_bits);
	return 0;
}

int __init rvtlb_machine_probe(struct rvtlb_error *why)
{
	const unsigned long *threshold = (void *)rvtlb_symbol("tlb_flush_all_threshold");
	struct rvtlb_machine *machine = &rvtlb_machine;
	unsigned int cpu;

	machine->svinval = riscv_isa_extension_available(NULL, SVINVAL);
	machine->vmap_flushes = VMAP_FLUSHES_ITS_RANGE;

	machine->kernel_uses_ipi = kernel_flushes_by_ipi();
	machine->tables_need_ipi = machine->kernel_uses_ipi && !TABLES_ALWAYS_FREED_BY_RCU;
	machine->sbi_rfence = !sbi_spec_is_0_1() && sbi_probe_extension(SBI_EXT_RFENCE) > 0;
	if (!sbi_spec_is_0_1()) {
		machine->firmware_id = sbi_base_value(SBI_EXT_BASE_GET_IMP_ID);
		machine->firmware_version = sbi_base_value(SBI_EXT_BASE_GET_IMP_VERSION);
	}

	for_each_possible_cpu(cpu)
		machine->cip_1200 |= has_cip_1200(cpu);
	machine->sg2044 = is_sg2044();

	if (rvtlb_flushes_by_address(machine))
		machine->kernel_threshold = min_t(unsigned long, RVTLB_MAX_THRESHOLD,
						  threshold ? *threshold : MAINLINE_THRESHOLD);

	machine->notify = (void *)rvtlb_symbol("__mmu_notifier_arch_invalidate_secondary_tlbs");
	machine->batched_pending = rvtlb_function("flush_tlb_batched_pending");
	return find_asid_bits(machine, why);
}

// SPDX-License-Identifier: GPL-2.0-only

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <rvtlb/unsupported.h>
#include <rvtlb/rules.h>

#include "lib/util.h"
#include "machine/guess.h"
#include "machine/kernel.h"
#include "machine/platform.h"
#include "machine/shootdowns.h"
#include "sys/module.h"

/* Where an ACPI table's header has its two OEM ids. */
#define ACPI_OEM_IDS	10

static bool has_extension(const char *name)
{
	char *isa = cpuinfo("isa");
	bool found;

	for (char *at = isa; (at = strchr(at, '_'));)
		*at = ' ';
	found = has_word(isa, name);
	free(isa);
	return found;
}

static unsigned long core_id(const char *key)
{
	char *text = cpuinfo(key);
	unsigned long id = strtoul(text, NULL, 0);

	free(text);
	return id;
}

static bool has_cip_1200(void)
{
	static const char * const socs[] = { RVTLB_CIP_1200_COMPATIBLES };
	bool found = rvtlb_has_cip_1200(core_id("marchid"), core_id("mimpid"));
	char *compatible = platform_compatible();

	for (size_t i = 0; i < ARRAY_SIZE(socs); i++)
		found |= has_word(compatible, socs[i]);
	free(compatible);
	return found;
}

static bool is_sg2044(void)
{
	static const char ids[] = RVTLB_SG2044_OEM_ID RVTLB_SG2044_OEM_TABLE_ID;
	FILE *dsdt = fopen("/sys/firmware/acpi/tables/DSDT", "re");
	char *compatible = platform_compatible(), header[ACPI_OEM_IDS + sizeof(ids)] = "";
	bool found = has_word(compatible, RVTLB_SG2044_COMPATIBLE);

	if (dsdt) {
		found |= fread(header, sizeof(header), 1, dsdt) &&
			 !memcmp(header + ACPI_OEM_IDS, ids, strlen(ids));
		fclose(dsdt);
	}
	free(compatible);
	return found;
}

/* Only the boot log tells. If that is gone or hidden, the firmware is taken to be recent. */
static bool has_rfence(void)
{
	char *log = kernel_log();
	bool found = !strstr(log, "SBI specification v") || strstr(log, "SBI RFENCE extension");

	free(log);
	return found;
}

static bool kernel_uses_ipi(void)
{
	char *transport = module_is_readable() ? module_fact("auto_transport") : NULL;
	bool by_ipi = transport ? !strcmp(transport, "ipi") : flushes_go_by_ipi();

	free(transport);
	return by_ipi;
}

/* The ftrace before 6.10 has a second trampoline. */
static void guess_hooks(struct rvtlb_machine *machine)
{
	machine->ftrace = has_symbol("ftrace_caller");
	machine->ftrace_redirects = !kernel_is_before("6.1.16");
	machine->ftrace_args = machine->ftrace ? !has_symbol("ftrace_regs_caller") :
						 !kernel_is_before("6.10");
	machine->direct_calls = machine->ftrace && machine->ftrace_args;
	machine->preempt_bars_ftrace = kernel_is_before("6.16") &&
				       strstr(kernel_name()->version, "PREEMPT");
	machine->kprobes = has_symbol("register_kprobe");
	machine->kprobes_lock = has_symbol("kprobe_mutex") ||
				has_symbol("kprobe_blacklist_seq_start");
	machine->table_search = has_symbol("search_exception_tables") &&
				(!has_symbol("static_key_slow_inc") ||
				 has_symbol("jump_label_text_reserved"));
}

/* The module reads the code itself, where we can only go by its name. */
static const char *fault_code_unsupported(void)
{
	bool has_copy = has_symbol_like(" update_mmu_cache_range.isra") ||
			has_symbol("update_mmu_cache_range");

	if (!has_copy && !(has_symbol("set_pte_range") && has_symbol("__split_huge_pmd")))
		return RVTLB_NO_LARGE_FAULTS;
	if (has_copy && has_symbol("kasan_report"))
		return "turn off CONFIG_KASAN, which adds to that code";
	return NULL;
}

/* Since 6.5 the kernel fills the root table's entries for vmalloc at boot. */
static bool stacks_need_faults(void)
{
	char *mmu = cpuinfo("mmu");
	bool is_sv39 = !strcmp(mmu, "sv39");

	free(mmu);
	return is_sv39 && kernel_is_before("6.5") && has_symbol("handle_bad_stack");
}

/* An empty list may read as "(null)". */
static bool lists_a_cpu(const char *path)
{
	char *text = read_file(path);
	bool any = text && isdigit((unsigned char)*text);

	free(text);
	return any;
}

struct rvtlb_machine machine_guess(bool is_riscv)
{
	bool by_ipi = is_riscv && kernel_uses_ipi();
	struct rvtlb_machine machine = {
		.svinval = has_extension("svinval"),
		.svvptc = has_extension("svvptc"),
		.cip_1200 = has_cip_1200(),
		.sg2044 = is_sg2044(),
		.sbi_rfence = has_rfence(),
		.kernel_uses_ipi = by_ipi,
		.tables_need_ipi = by_ipi && kernel_is_before("6.15"),
		.kernel_batches = has_symbol("arch_tlbbatch_flush"),
		.preempt_rt = strstr(kernel_name()->version, "PREEMPT_RT"),
		.isolates = lists_a_cpu("/sys/devices/system/cpu/isolated") ||
			    lists_a_cpu("/sys/devices/system/cpu/nohz_full"),
		.fault_code_unsupported = fault_code_unsupported(),
		.stacks_need_faults = stacks_need_faults(),
	};

	guess_hooks(&machine);
	machine.eqs_unsupported = rvtlb_patch_unsupported(&machine) ?:
				  has_symbol("ct_kernel_enter_state") ? NULL : RVTLB_UNKNOWN_EQS;
	if (!machine.kernel_batches)
		machine.batch_unsupported = has_symbol("free_unref_page_list") ?
					    rvtlb_patch_unsupported(&machine) :
					    RVTLB_UNKNOWN_RECLAIM;
	return machine;
}

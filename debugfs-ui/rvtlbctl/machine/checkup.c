// SPDX-License-Identifier: GPL-2.0-only

#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <unistd.h>
#include <rvtlb/knobs.h>
#include <rvtlb/unsupported.h>

#include "lib/util.h"
#include "machine/checkup.h"
#include "machine/guess.h"
#include "machine/kernel.h"
#include "machine/platform.h"
#include "sys/load.h"
#include "sys/module.h"

static const char needs_module[] = "the module cannot load";

static struct check *checks;
static int nr_checks;

static const char *note(const char *kind, const char *name, const char *reason)
{
	checks = xgrow(checks, nr_checks + 1, sizeof(*checks));
	checks[nr_checks++] = (struct check) { kind, name, reason, NULL, NULL };
	return reason;
}

static const char *unless(bool condition, const char *reason)
{
	return condition ? NULL : reason;
}

/* These can be switched on again, so the module meets them only when it installs the hooks. */
static const char *switched_off(enum rvtlb_back_end_id id)
{
	if (id == RVTLB_KPROBES)
		return unless(!file_has("/sys/kernel/debug/kprobes/enabled", "0"),
			      "write 1 to /sys/kernel/debug/kprobes/enabled");
	return unless(id == RVTLB_PATCH || !file_has("/proc/sys/kernel/ftrace_enabled", "0"),
		      "set kernel.ftrace_enabled=1");
}

/* Returns why hooks=auto is unsupported, or NULL. */
static const char *check_hooks(const struct rvtlb_machine *machine)
{
	static const char * const names[] = { RVTLB_BACK_END_NAMES };
	int any = nr_checks;

	note("hooks", "auto", rvtlb_patch_unsupported(machine));
	for (unsigned int nth = 0; nth < RVTLB_NR_BACK_ENDS; nth++) {
		enum rvtlb_back_end_id id = rvtlb_back_end_in_turn(nth, machine);
		const char *reason = rvtlb_back_end_unsupported(id, machine) ?: switched_off(id);

		if (!note("hooks", names[id], reason) && !checks[any].choice)
			checks[any] = (struct check) { "hooks", "auto", NULL, names[id], NULL };
	}
	return checks[any].reason;
}

/* Without the kernel's headers this finds nothing, but then there is no module either. */
static bool headers_have(const char *file, const char *text)
{
	static const char * const folders[] = { "build", "source" };
	bool found = false;

	for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
		char *path = xasprintf("/lib/modules/%s/%s/%s", kernel_name()->release, folders[i],
				       file);

		found |= file_has(path, text);
		free(path);
	}
	return found;
}

static bool is_locked_down(void)
{
	return file_has("/sys/kernel/security/lockdown", "[integrity]") ||
	       file_has("/sys/kernel/security/lockdown", "[confidentiality]");
}

/* What is known of the module that "make" has left here, if any. */
static struct check built;

static void check_built_module(void)
{
	struct module_fit fit;

	if (access(BUILT_MODULE, F_OK))
		return;
	fit = module_fit(BUILT_MODULE);
	built.name = "built";
	if (fit.mismatch)
		built.reason = xasprintf(BUILT_MODULE " %s: run make clean, then make",
					 fit.mismatch);
	else if (fit.unknown)
		built.unknown = xasprintf(BUILT_MODULE ": %s", fit.unknown);
	free(fit.mismatch);
}

static bool is_riscv(void)
{
	return !strcmp(kernel_name()->machine, "riscv64");
}

static const char *check_insmod(const char *no_hooks)
{
	return unless(is_riscv(), "this is no 64-bit RISC-V kernel: try make demo") ?:
	       unless(has_symbols(), "turn on CONFIG_KALLSYMS") ?:
	       unless(!access("/proc/modules", F_OK),
		      "turn on CONFIG_MODULES, or build rvtlb in with make in-tree") ?:
	       unless(!file_has("/proc/sys/kernel/modules_disabled", "1"),
		      "kernel.modules_disabled is set: reboot without it") ?:
	       unless(has_symbol("flush_tlb_page"), "turn on CONFIG_SMP") ?:
	       unless(!has_symbol("report_cfi_failure"), "turn off CONFIG_CFI") ?:
	       unless(!has_symbol_like(".llvm.") && !headers_have(".config", "\nCONFIG_LTO=y"),
		      "turn off CONFIG_LTO") ?:
	       unless(!headers_have(".config", "\nCONFIG_RISCV_LAZY_TLB_FLUSH=y"),
		      "turn off CONFIG_RISCV_LAZY_TLB_FLUSH") ?:
	       unless(!headers_have("arch/riscv/include/asm/mmu.h", "tlb_stale_mask"),
		      "this kernel defers flushes itself (tlb_stale_mask): use one without") ?:
	       (module_is_loaded() ? NULL : built.reason) ?: no_hooks;
}

static void check_policies(const struct rvtlb_machine *machine, const char *refused)
{
	static const struct rvtlb_policy policies[] = { RVTLB_BUILTIN_POLICIES };

	for (const struct rvtlb_policy *each = policies; each < policies + ARRAY_SIZE(policies);
	     each++)
		note("policy", each->name, refused ?: rvtlb_policy_unsupported(each, machine) ?:
		     unless(!each->flushes || !module_only_observes(), RVTLB_ONLY_OBSERVES));
}

static const struct rvtlb_knob knobs[] = { RVTLB_KNOBS(RVTLB_KNOB_ROW) };

/* A knob that takes numbers has one line, which is about the highest. Any other has one a word. */
static void check_knobs(const struct rvtlb_machine *machine, const char *refused)
{
	for (int id = 0; id < RVTLB_NR_KNOBS; id++) {
		const struct rvtlb_knob *knob = &knobs[id];

		if (knob->max)
			note("knob", knob->name,
			     refused ?: rvtlb_knob_unsupported(id, knob->max, machine));
		for (int value = 0; !knob->max && knob->words && knob->words[value]; value++)
			note("knob", xasprintf("%s=%s", knob->name, knob->words[value]),
			     refused ?: rvtlb_knob_unsupported(id, value, machine));
	}
}

static void check_setup_for_modules(void)
{
	char *headers = xasprintf("/lib/modules/%s/build/Makefile", kernel_name()->release);

	note("setup", "headers", unless(!access(headers, F_OK),
					"to build here, install this kernel's headers"));
	if (built.name && !note("setup", built.name, built.reason))
		checks[nr_checks - 1].unknown = built.unknown;
	note("setup", "unsigned",
	     unless(!is_locked_down() &&
		    !file_has("/sys/module/module/parameters/sig_enforce", "Y"),
		    "only signed modules load: sign rvtlb.ko with a key that the kernel trusts"));
	free(headers);
}

static void check_setup(void)
{
	struct sysinfo machine = { };

	sysinfo(&machine);
	if (!module_is_built_in())
		check_setup_for_modules();
	note("setup", "debugfs",
	     unless(file_has("/proc/filesystems", "debugfs"),
		    "use rvtlbctl or the module parameters, or turn on CONFIG_DEBUG_FS") ?:
	     unless(file_has("/proc/mounts", " /sys/kernel/debug debugfs "),
		    "run mount -t debugfs none /sys/kernel/debug"));
	note("setup", "counters",
	     unless(!platform_is_kvm(), "KVM does not count remote fences") ?:
	     unless(has_symbol_like(" pmu_sbi_"),
		    "for the firmware's counts, turn on CONFIG_RISCV_PMU_SBI"));
	note("setup", "swap", unless(machine.totalswap, "for the reclaim workloads, run swapon"));
}

/* Returns why there is no rvtlb to be had here, or NULL. */
static const char *check_module(const char *no_hooks)
{
	const char *reason;

	if (module_is_built_in()) {
		reason = note("module", "insmod", unless(module_is_loaded(), module_absence()));
		checks[nr_checks - 1].choice = reason ? NULL : "built in";
		return reason;
	}

	check_built_module();
	reason = note("module", "insmod", check_insmod(no_hooks));
	if (!reason && !module_is_loaded())
		checks[nr_checks - 1].unknown = built.unknown;
	return reason;
}

struct checkup check_machine(void)
{
	struct rvtlb_machine machine = machine_guess(is_riscv());
	const char *no_insmod = check_module(check_hooks(&machine)), *refused;

	refused = no_insmod ? needs_module : NULL;
	check_policies(&machine, refused);
	check_knobs(&machine, refused);
	check_setup();
	return (struct checkup) { checks, nr_checks, no_insmod };
}

// SPDX-License-Identifier: GPL-2.0-only
/* doctor: what will work here, with no module loaded. */

#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <unistd.h>
#include <rvtlb/obstacles.h>
#include <rvtlb/rules.h>

#include "cmd/commands.h"
#include "lib/json.h"
#include "lib/util.h"
#include "sys/kernel.h"
#include "sys/machine.h"
#include "sys/module.h"
#include "sys/platform.h"

static const char needs_module[] = "the module cannot load";

static struct finding {
	const char *kind, *name;
	const char *obstacle;	/* NULL if it will work */
	const char *choice;	/* what "auto" comes to */
} findings[32];
static int nr_findings;

static const char *note(const char *kind, const char *name, const char *obstacle)
{
	findings[nr_findings++] = (struct finding) { kind, name, obstacle, NULL };
	return obstacle;
}

static const char *unless(bool condition, const char *obstacle)
{
	return condition ? NULL : obstacle;
}

static bool is_preemptible(void)
{
	return strstr(kernel_name()->version, "PREEMPT");
}

static const char *callback_obstacle(void)
{
	if (kernel_is_before("6.1.16"))
		return RVTLB_NO_REDIRECT;
	if (has_symbol("ftrace_caller"))
		return unless(!file_has("/proc/sys/kernel/ftrace_enabled", "0"),
			      "set kernel.ftrace_enabled=1");
	if (kernel_is_before("6.16") && is_preemptible())
		return RVTLB_TRACER_OR_PREEMPT;
	return RVTLB_NO_TRACER;
}

static const char *direct_obstacle(void)
{
	/* The ftrace that is too old has a second trampoline. */
	bool is_old = has_symbol("ftrace_caller") ? has_symbol("ftrace_regs_caller") :
						    kernel_is_before("6.10");

	return is_old ? RVTLB_NO_DIRECT_CALLS : callback_obstacle();
}

/* To any jump in the kernel's text, the fault path's too. */
static const char *jump_obstacle(void)
{
	return unless(!has_symbol("register_kprobe") || has_symbol("kprobe_mutex") ||
		      has_symbol("kprobe_blacklist_seq_start"), RVTLB_NO_KPROBES_LOCK);
}

static const char *patch_obstacle(void)
{
	return unless(!kernel_has_lto(), RVTLB_NO_PATCH_WITH_LTO) ?: jump_obstacle() ?:
	       unless(!has_symbol("static_key_slow_inc") || has_symbol("jump_label_text_reserved"),
		      RVTLB_NO_TABLE_SEARCH);
}

static const char *kprobes_obstacle(void)
{
	return unless(has_symbol("register_kprobe"), RVTLB_NO_KPROBES) ?:
	       unless(!file_has("/sys/kernel/debug/kprobes/enabled", "0"),
		      "write 1 to /sys/kernel/debug/kprobes/enabled");
}

/* Returns the obstacle to hooks=auto. */
static const char *check_hooks(void)
{
	struct finding *any = &findings[nr_findings];

	note("hooks", "auto", patch_obstacle());
	/* In the module's order of preference. */
	note("hooks", "direct", direct_obstacle());
	note("hooks", "patch", patch_obstacle());
	note("hooks", "callback", callback_obstacle());
	note("hooks", "kprobes", kprobes_obstacle());

	for (const struct finding *each = any + 1; each < findings + nr_findings; each++) {
		if (!each->obstacle) {
			*any = (struct finding) { any->kind, any->name, NULL, each->name };
			break;
		}
	}
	return any->obstacle;
}

/* Only its headers show this, and without them there is no module either. */
static bool defers_flushes(void)
{
	static const char * const folders[] = { "build", "source" };
	bool found = false;

	for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
		char *path = xasprintf("/lib/modules/%s/%s/arch/riscv/include/asm/mmu.h",
				       kernel_name()->release, folders[i]);

		found |= file_has(path, "tlb_stale_mask");
		free(path);
	}
	return found;
}

static bool is_locked_down(void)
{
	return file_has("/sys/kernel/security/lockdown", "[integrity]") ||
	       file_has("/sys/kernel/security/lockdown", "[confidentiality]");
}

/* Of the module that "make" has left here, if any. */
static const char *built_module_obstacle(void)
{
	char *mismatch = access(BUILT_MODULE, F_OK) ? NULL : module_mismatch(BUILT_MODULE);
	static char text[300];

	if (!mismatch)
		return NULL;
	snprintf(text, sizeof(text), BUILT_MODULE " %s: run make clean, then make", mismatch);
	free(mismatch);
	return text;
}

static const char *check_insmod(const char *no_hooks)
{
	return unless(!strcmp(kernel_name()->machine, "riscv64"),
		      "this is no 64-bit RISC-V kernel: try make demo") ?:
	       unless(has_symbols(), "turn on CONFIG_KALLSYMS") ?:
	       unless(!access("/proc/modules", F_OK), "turn on CONFIG_MODULES") ?:
	       unless(!file_has("/proc/sys/kernel/modules_disabled", "1"),
		      "kernel.modules_disabled is set: reboot without it") ?:
	       unless(has_symbol("flush_tlb_page"), "turn on CONFIG_SMP") ?:
	       unless(!has_symbol("report_cfi_failure"), "turn off CONFIG_CFI") ?:
	       unless(!defers_flushes(),
		      "this kernel defers flushes itself (tlb_stale_mask): use one without") ?:
	       (module_is_loaded() ? NULL : built_module_obstacle()) ?: no_hooks;
}

/* The context switch is patched if there is no tracepoint to follow it by. */
static const char *following_obstacle(void)
{
	return has_symbol("tracepoint_probe_register") ? NULL : patch_obstacle();
}

static const char *batch_obstacle(const struct rvtlb_machine *machine)
{
	if (machine->kernel_batches)
		return NULL;
	return unless(has_symbol("free_unref_page_list"), RVTLB_UNKNOWN_RECLAIM) ?:
	       patch_obstacle();
}

static void check_policies(const struct rvtlb_machine *machine, const char *refused)
{
	static const struct rvtlb_policy policies[] = { RVTLB_BUILTIN_POLICIES };

	for (const struct rvtlb_policy *each = policies; each < policies + ARRAY_SIZE(policies);
	     each++)
		note("policy", each->name, refused ?: rvtlb_policy_obstacle(each, machine) ?:
		     unless(!each->flushes || !module_only_observes(), RVTLB_ONLY_OBSERVES) ?:
		     each->spares ? following_obstacle() : NULL);
}

/* The module reads the code itself, where we can only go by its name. */
static const char *fault_code_obstacle(void)
{
	bool has_copy = has_symbol_like(" update_mmu_cache_range.isra") ||
			has_symbol("update_mmu_cache_range");

	return unless(has_copy || (has_symbol("set_pte_range") && has_symbol("__split_huge_pmd")),
		      RVTLB_NO_LARGE_FAULTS) ?:
	       unless(!has_copy || !has_symbol("kasan_report"),
		      "turn off CONFIG_KASAN, which adds to that code") ?:
	       jump_obstacle();
}

static void check_knobs(const struct rvtlb_machine *machine, const char *refused)
{
	note("knob", "threshold", refused ?: rvtlb_threshold_obstacle(machine));
	note("knob", "fence=sinval", refused ?: rvtlb_sinval_obstacle(machine));
	note("knob", "transport=sbi", refused ?: rvtlb_sbi_obstacle(machine));
	note("knob", "transport=ipi", refused ?: rvtlb_ipi_obstacle(machine));
	note("knob", "batch=tracked", refused ?: rvtlb_batch_obstacle(machine));
	note("knob", "fault_threshold",
	     refused ?: rvtlb_fault_obstacle(machine) ?: fault_code_obstacle());
}

static void check_setup(void)
{
	char *headers = xasprintf("/lib/modules/%s/build/Makefile", kernel_name()->release);
	struct sysinfo machine = { };

	sysinfo(&machine);
	note("setup", "headers", unless(!access(headers, F_OK),
					"to build here, install this kernel's headers"));
	if (!access(BUILT_MODULE, F_OK))
		note("setup", "built", built_module_obstacle());
	note("setup", "unsigned",
	     unless(!is_locked_down() &&
		    !file_has("/sys/module/module/parameters/sig_enforce", "Y"),
		    "only signed modules load: sign rvtlb.ko with a key that the kernel trusts"));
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
	free(headers);
}

static void print_findings(void)
{
	for_each_pair(fact, platform())
		printf("%-9s %s\n", fact->name, fact->value);
	putchar('\n');
	for (const struct finding *each = findings; each < findings + nr_findings; each++) {
		printf("%-7s %-16s %s%s", each->kind, each->name, each->obstacle ? "no: " : "yes",
		       each->obstacle ?: "");
		if (each->choice)
			printf(" (%s)", each->choice);
		putchar('\n');
	}
}

static void json_findings(void)
{
	json_begin();
	platform_json();
	json_array("checks");
	for (const struct finding *each = findings; each < findings + nr_findings; each++) {
		json_object(NULL);
		json_string("kind", each->kind);
		json_string("name", each->name);
		json_bool("works", !each->obstacle);
		json_string("reason", each->obstacle);
		if (each->choice)
			json_string("choice", each->choice);
		json_close();
	}
	json_close();
	json_end();
}

void cmd_doctor(const struct options *options)
{
	struct rvtlb_machine machine = { };
	const char *no_insmod = note("module", "insmod", check_insmod(check_hooks()));
	const char *refused = no_insmod ? needs_module : NULL;

	if (!refused)
		machine = machine_guess();
	else if (options->summary && !module_is_loaded())
		snprintf(options->summary->refusal, sizeof(options->summary->refusal), "%s", no_insmod);
	machine.batch_obstacle = batch_obstacle(&machine);
	check_policies(&machine, refused);
	check_knobs(&machine, refused);
	check_setup();

	if (options->json)
		json_findings();
	else
		print_findings();
	if (refused)
		exit(EXIT_FAILURE);
}

// SPDX-License-Identifier: GPL-2.0-only
/* doctor: what will work here, with no module loaded. */

#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <unistd.h>
#include <rvtlb/obstacles.h>

#include "cmd/commands.h"
#include "lib/json.h"
#include "lib/util.h"
#include "sys/kernel.h"
#include "sys/module.h"
#include "sys/platform.h"
#include "sys/shootdowns.h"

static const char needs_module[] = "the module cannot load";

static struct finding {
	const char *kind, *name;
	const char *obstacle;	/* NULL if it will work */
	const char *choice;	/* what "auto" comes to */
} findings[32];
static int nr_findings;

static bool file_has(const char *path, const char *wanted)
{
	char *text = read_file(path);
	bool found = text && strstr(text, wanted);

	free(text);
	return found;
}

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

/* These two go by the same signs as module/base/machine.c. */
static bool has_cip_1200(void)
{
	unsigned long arch = core_id("marchid"), imp = core_id("mimpid");

	return core_id("mvendorid") == 0x489 && (arch == 1 || arch == (1UL << 63 | 7)) &&
	       (imp & 0xffffff) <= 0x200630 && imp != 0x1200626;
}

static bool is_sg2044(void)
{
	FILE *dsdt = fopen("/sys/firmware/acpi/tables/DSDT", "re");
	char *compatible = platform_compatible(), header[24] = "";
	bool found = has_word(compatible, "sophgo,sg2044");

	if (dsdt) {
		found |= fread(header, sizeof(header), 1, dsdt) &&
			 !memcmp(header + 10, "SOPHGO2044    ", 14);
		fclose(dsdt);
	}
	free(compatible);
	return found;
}

static const char *note(const char *kind, const char *name, const char *obstacle)
{
	findings[nr_findings++] = (struct finding) { kind, name, obstacle, NULL };
	return obstacle;
}

static const char *unless(bool condition, const char *obstacle)
{
	return condition ? NULL : obstacle;
}

static bool has_lto(void)
{
	return has_symbol_like(".llvm.");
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
	return unless(!has_lto(), RVTLB_NO_PATCH_WITH_LTO) ?: jump_obstacle() ?:
	       unless(!is_preemptible() || !has_symbol("early_debug_pagealloc"),
		      RVTLB_NO_PATCH_WITH_PAGEALLOC) ?:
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
	       no_hooks;
}

static void check_policies(const char *refused, const char *no_batch)
{
	note("policy", "stock", refused);
	note("policy", "observe", refused);
	note("policy", "eager", refused);
	note("policy", "batched", refused ?: no_batch);
	note("policy", "lazy", refused ?:
	     unless(!strstr(kernel_name()->version, "PREEMPT_RT"), "turn off CONFIG_PREEMPT_RT") ?:
	     unless(!has_lto(), "turn off CONFIG_LTO") ?:
	     (has_symbol("tracepoint_probe_register") ? NULL : patch_obstacle()));
}

static bool kernel_uses_ipi(void)
{
	char *transport = module_is_readable() ? module_fact("auto_transport") : NULL;
	bool by_ipi = transport ? !strcmp(transport, "ipi") : flushes_go_by_ipi();

	free(transport);
	return by_ipi;
}

static void check_knobs(const char *refused, const char *no_batch)
{
	const char *erratum = refused ?: unless(!has_cip_1200() && !is_sg2044(),
						"an erratum of this CPU forbids flushing by address");
	bool by_ipi = !refused && kernel_uses_ipi();

	note("knob", "threshold", erratum);
	note("knob", "fence=sinval", erratum ?:
	     unless(has_extension("svinval"), "this CPU lacks Svinval"));
	note("knob", "transport=sbi", refused ?:
	     unless(!by_ipi || !kernel_is_before("6.15"),
		    "this kernel relies on the IPI to free page tables (Linux 6.15 does not)"));
	note("knob", "transport=ipi", refused ?:
	     unless(by_ipi || !is_sg2044(), "it would bypass the firmware's SG2044 workaround"));
	note("knob", "batch=tracked", refused ?: no_batch);
	note("knob", "fault_threshold", erratum ?:
	     unless(!has_extension("svvptc"),
		    "this CPU has Svvptc, and its faults need no fence") ?:
	     unless(has_symbol_like(" update_mmu_cache_range.isra") ||
		    has_symbol("update_mmu_cache_range"),
		    "the kernel has no out-of-line copy of update_mmu_cache_range()") ?:
	     unless(!has_symbol("kasan_report"),
		    "turn off CONFIG_KASAN, which adds to that code") ?:
	     unless(!strstr(kernel_name()->version, "PREEMPT_RT"), "turn off CONFIG_PREEMPT_RT") ?:
	     jump_obstacle());
}

/* The one that "make" has left here, if any. */
static void check_built_module(void)
{
	const char *running = kernel_name()->release;
	char *release = module_release("rvtlb.ko");
	static char mismatch[300];

	if (!release)
		return;
	snprintf(mismatch, sizeof(mismatch),
		 "./rvtlb.ko is for Linux %.64s, not %s: run make clean, then make", release,
		 running);
	note("setup", "built", unless(!strcmp(release, running), mismatch));
	free(release);
}

static void check_setup(void)
{
	char *headers = xasprintf("/lib/modules/%s/build/Makefile", kernel_name()->release);
	struct sysinfo machine = { };

	sysinfo(&machine);
	note("setup", "headers", unless(!access(headers, F_OK),
					"to build here, install this kernel's headers"));
	check_built_module();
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
	const char *refused, *no_batch;

	no_batch = unless(has_symbol("arch_tlbbatch_flush"),
			  "this kernel cannot batch (Linux 6.8 can)");

	refused = note("module", "insmod", check_insmod(check_hooks())) ? needs_module : NULL;
	check_policies(refused, no_batch);
	check_knobs(refused, no_batch);
	check_setup();

	if (options->json)
		json_findings();
	else
		print_findings();
	if (refused)
		exit(EXIT_FAILURE);
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * What the guest tests cannot do from user space, through one debugfs file.
 *
 *   FUNCTION START SIZE [STRIDE] [irqs_off] [sbi_fails] [secondary] [then_visit]
 *	    [kretprobe] [count_traps] [sbi_watch] [often] [for_real]
 *	Call a flush entry point for the writer's address space. "batch" opens
 *	a batch, adds a page and ends it; "batch_add" and "batch_end" are its
 *	halves. Reading the file tells what a secondary TLB heard, and how many
 *	harts the batch still names; with "sbi_watch", the range that SBI was given;
 *	with "count_traps", how often the first instruction of flush_tlb_page() trapped.
 *	With "for_real" the range is write-protected first, so that it needs the flush.
 *   kernel_page map|peek|free|purge|unlink, patch_text, read_user [from_thread]
 *	See tables.c.
 *   hold, let_go
 *	See hold.c.
 *   spy, unspy
 *	See spy.c. Reading the file then lists the fences of each call, and with
 *	"then_visit" those of a visit after it.
 *   inject, fail N [FUNCTION], uninject
 *	See inject.c. Reading the file tells which function failed.
 *   churn COUNT, roll_over
 *	See asids.c.
 *   visit
 *	Run on each hart, with nothing else run there after, and stay on the first.
 *   settle
 *	Have the kernel do now whatever it has put off that flushes, and switch
 *	tasks on each hart.
 *   probe ADDRESS [disabled], unprobe
 *	Register a kprobe that does nothing, and remove it. Reading the file
 *	tells where in its page the probe's slot for stepping is.
 *   take FUNCTION, release
 *	Put a direct call on it, as BPF would, and remove that.
 *   stall prologue|jump|replacement|displaced
 *	See stall.c. Reading the file tells whether the writer is still held up.
 */

#include <linux/debugfs.h>
#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/mm.h>
#include <linux/mmu_notifier.h>
#include <linux/module.h>
#include <linux/sched/mm.h>
#include <linux/vmalloc.h>
#include <linux/workqueue.h>

#include "asids.h"
#include "base/compat.h"
#include "base/symbols.h"
#include "hold.h"
#include "inject.h"
#include "spy.h"
#include "stall.h"
#include "state.h"
#include "tables.h"

#ifndef CONFIG_MMU_NOTIFIER
#define mmu_notifier_register(notifier, mm)	(-EOPNOTSUPP)
#define mmu_notifier_unregister(notifier, mm)	do { } while (0)
#endif

#ifdef CONFIG_KPROBES
#define slot_of(probe)	((probe)->ainsn.api.insn)
#else
#define slot_of(probe)	NULL
#endif

#define OFTEN	200	/* as in provoke.c */

struct call {
	char name[40];
	unsigned long start, size, stride;
};

static struct dentry *file;
static struct arch_tlbflush_unmap_batch batch;
static unsigned long heard, heard_start, heard_end, sbi_start, sbi_size, traps, slot;

static void __maybe_unused hear(struct mmu_notifier *notifier, struct mm_struct *mm,
				unsigned long start, unsigned long end)
{
	heard++;
	heard_start = start;
	heard_end = end;
}

static const struct mmu_notifier_ops secondary_ops = {
#ifdef KERNEL_HAS_SECONDARY_TLBS
	.arch_invalidate_secondary_tlbs = hear,
#endif
};

static int fail_sbi(struct kprobe *probe, struct pt_regs *regs)
{
	if (strcmp(current->comm, "provoke"))
		return 0;
	regs->a0 = -EINVAL;
	regs->epc = regs->ra;
	return 1;
}

static int watch_sbi(struct kprobe *probe, struct pt_regs *regs)
{
	if (!strcmp(current->comm, "provoke")) {
		sbi_start = regs->a1;
		sbi_size = regs->a2;
	}
	return 0;
}

static int count_trap(struct kprobe *probe, struct pt_regs *regs)
{
	traps += regs->a1 == 0x7000;
	return 0;
}

static int place_probe(const char *text)
{
	static struct kprobe probe;
	unsigned long address;
	int err;

	if (sscanf(text, "probe %lx", &address) != 1) {
		unregister_kprobe(&probe);
		return 0;
	}
	probe = (struct kprobe) { .addr = (void *)address };
	probe.flags = strstr(text, "disabled") ? KPROBE_FLAG_DISABLED : 0;
	err = register_kprobe(&probe);
	slot = offset_in_page(slot_of(&probe));
	return err;
}

/* Every argument of theirs goes in an integer register, and spare ones do no harm. */
static int invoke(const char *name, void *a0, unsigned long a1, unsigned long a2, unsigned long a3)
{
	void (*function)(void *a0, long a1, long a2, long a3);

	function = (void *)rvtlb_symbol(name);
	if (!function)
		return -ENOENT;
	function(a0, a1, a2, a3);
	return 0;
}

static int make_call(const struct call *call)
{
	unsigned long start = call->start, end = start + call->size;
	struct vm_area_struct vma = { .vm_mm = current->mm };
	const char *name = call->name;

	if (str_has_prefix(name, "batch")) {
		if (strcmp(name, "batch_end"))
			invoke("arch_tlbbatch_add_pending", &batch, (long)current->mm, start, end);
		if (strcmp(name, "batch_add"))
			invoke("arch_tlbbatch_flush", &batch, 0, 0, 0);
		return 0;
	}
	if (strstr(name, "kernel_range"))
		return invoke(name, (void *)start, end, 0, 0);
	if (strstr(name, "_mm") || strstr(name, "batched_pending"))
		return invoke(name, current->mm, start, end, call->stride);
	return invoke(name, vma_lookup(current->mm, start) ?: &vma, start, end, 0);
}

static int visit_harts(void)
{
	int cpu, err = 0;

	for_each_online_cpu(cpu)
		err = err ?: set_cpus_allowed_ptr(current, cpumask_of(cpu));
	return err ?: set_cpus_allowed_ptr(current, cpumask_of(0));
}

static int call_with_options(const char *text)
{
	struct kprobe sbi = { .symbol_name = "sbi_remote_sfence_vma_asid" };
	struct mmu_notifier secondary = { .ops = &secondary_ops };
	struct kretprobe returns = { .kp.symbol_name = "flush_tlb_page" };
	struct kprobe counter = { .pre_handler = count_trap };
	struct call call = { .stride = PAGE_SIZE };
	int left, err = 0;

	if (sscanf(text, "%39s %lx %lx %lx", call.name, &call.start, &call.size, &call.stride) < 1)
		return -EINVAL;

	sbi.pre_handler = strstr(text, "sbi_fails") ? fail_sbi : watch_sbi;
	if (strstr(text, " sbi_") && WARN_ON(register_kprobe(&sbi)))
		return -EIO;
	if (strstr(text, "secondary"))
		WARN_ON(mmu_notifier_register(&secondary, current->mm));

	if (strstr(text, "kretprobe") && WARN_ON(register_kretprobe(&returns)))
		return -EIO;

	/* The newest probe on an instruction runs first. */
	counter.addr = (void *)rvtlb_function_body(rvtlb_function("flush_tlb_page")).start;
	if (strstr(text, "count_traps") && WARN_ON(register_kprobe(&counter)))
		return -EIO;

	heard = 0;
	traps = 0;
	spy_record(current->mm);
	mmap_read_lock(current->mm);
	if (strstr(text, "for_real"))
		WARN_ON(write_protect(current->mm, call.start, call.size));
	if (strstr(text, "irqs_off"))
		local_irq_disable();
	for (left = strstr(text, "often") ? OFTEN : 1; left; left--)
		err = make_call(&call);
	local_irq_enable();
	mmap_read_unlock(current->mm);
	if (strstr(text, "then_visit"))
		err = err ?: visit_harts();
	spy_record(NULL);

	if (secondary.mm)
		mmu_notifier_unregister(&secondary, current->mm);
	if (strstr(text, "kretprobe"))
		unregister_kretprobe(&returns);
	if (strstr(text, "count_traps"))
		unregister_kprobe(&counter);
	if (strstr(text, " sbi_"))
		unregister_kprobe(&sbi);
	return err;
}

static long do_nothing(void *unused)
{
	return 0;
}

/* A module's init section is freed late, and other areas are flushed once many have gathered. */
static void settle(void)
{
	int cpu;

	invoke("flush_module_init_free_work", NULL, 0, 0, 0);
	vm_unmap_aliases();
	for_each_online_cpu(cpu)
		work_on_cpu(cpu, do_nothing, NULL);
	/* Whatever those displaced is back by then. */
	synchronize_rcu();
}

#if HAS_DIRECT_CALLS
static int take_direct_call(const char *function)
{
	unsigned long pass_on = rvtlb_symbol("ftrace_stub_direct_tramp");
	static struct ftrace_ops ops;

	if (!function)
		return unregister_ftrace_direct(&ops, pass_on, false);
	return ftrace_set_filter_ip(&ops, rvtlb_symbol(function), 0, 1) ?:
	       register_ftrace_direct(&ops, pass_on);
}
#else
#define take_direct_call(function)	(-EOPNOTSUPP)
#endif

static ssize_t helper_write(struct file *file, const char __user *from, size_t len, loff_t *pos)
{
	char *text = memdup_user_nul(from, len);
	long count;
	int err = 0;

	if (IS_ERR(text))
		return PTR_ERR(text);

	if (str_has_prefix(text, "take "))
		err = take_direct_call(strim(text + strlen("take ")));
	else if (sysfs_streq(text, "release"))
		err = take_direct_call(NULL);
	else if (str_has_prefix(text, "stall "))
		err = stall(text + strlen("stall "));
	else if (str_has_prefix(text, "probe ") || sysfs_streq(text, "unprobe"))
		err = place_probe(text);
	else if (str_has_prefix(text, "kernel_page "))
		err = kernel_page(text + strlen("kernel_page "));
	else if (sysfs_streq(text, "patch_text"))
		err = patch_live_text();
	else if (str_has_prefix(text, "read_user"))
		err = read_user(strstr(text, "from_thread"));
	else if (sysfs_streq(text, "hold"))
		err = hold();
	else if (sysfs_streq(text, "let_go"))
		err = let_go();
	else if (sysfs_streq(text, "visit"))
		err = visit_harts();
	else if (sysfs_streq(text, "settle"))
		settle();
	else if (sysfs_streq(text, "spy"))
		err = spy_start();
	else if (sysfs_streq(text, "unspy"))
		err = spy_stop();
	else if (sysfs_streq(text, "inject"))
		err = inject_start();
	else if (sysfs_streq(text, "uninject"))
		inject_stop();
	else if (str_has_prefix(text, "fail "))
		err = inject_aim(text + strlen("fail "));
	else if (str_has_prefix(text, "churn "))
		err = kstrtol(text + strlen("churn "), 10, &count) ?: churn(count);
	else if (sysfs_streq(text, "roll_over"))
		err = roll_over();
	else
		err = call_with_options(text);
	kfree(text);
	return err ?: len;
}

static ssize_t helper_read(struct file *file, char __user *to, size_t len, loff_t *pos)
{
	static char text[PAGE_SIZE];
	int size = scnprintf(text, sizeof(text), "heard=%lu:%lx-%lx batch_harts=%u generation=%lu",
			     heard, heard ? heard_start : 0, heard ? heard_end : 0,
			     cpumask_weight(&batch.cpumask),
			     atomic_long_read(&current->mm->context.id) >> SATP_ASID_BITS);

	size += scnprintf(text + size, sizeof(text) - size, " sbi_range=%lx+%lx total_vm=%lu",
			  sbi_start, sbi_size, current->mm->total_vm);
	size += scnprintf(text + size, sizeof(text) - size, " failed=%s stalled=%d",
			  inject_victim(), stall_goes_on());
	size += scnprintf(text + size, sizeof(text) - size, " traps=%lu slot=%lu", traps, slot);
	size += spy_report(text + size, sizeof(text) - size);
	return simple_read_from_buffer(to, len, pos, text, size);
}

static const struct file_operations helper_fops = {
	.owner = THIS_MODULE,
	.read = helper_read,
	.write = helper_write,
};

/* It stays until the guest powers off. */
static int __init helper_init(void)
{
	struct rvtlb_error why;

	file = debugfs_create_file("rvtlb_helper", 0600, NULL, NULL, &helper_fops);
	state_create_files();
	return rvtlb_symbols_init(&why);
}
module_init(helper_init);

MODULE_DESCRIPTION("Calls into the kernel for rvtlb's guest tests");
MODULE_LICENSE("GPL");

// SPDX-License-Identifier: GPL-2.0-only

#include <linux/sched.h>
#include <linux/uaccess.h>

#include "base/machine.h"
#include "hook/hooks.h"
#include "lazy/lazy.h"
#include "lazy/uaccess.h"

static struct rvtlb_hook hooks[RVTLB_NR_UACCESS_HOOKS] __read_mostly = {
	[RVTLB_UACCESS_COPY] = RVTLB_HOOK(copy_from_user_nofault),
	[RVTLB_UACCESS_STRING] = RVTLB_HOOK(strncpy_from_user_nofault),
	[RVTLB_UACCESS_LENGTH] = RVTLB_HOOK(strnlen_user_nofault),
};

/* They are called from inside ftrace and kprobes, which do not nest. */
struct rvtlb_hook_set rvtlb_uaccess_hooks = {
	.hooks = hooks, .count = ARRAY_SIZE(hooks), .needs_patch = true,
};

#define KERNELS(name, id)	((typeof(name) *)hooks[RVTLB_UACCESS_##id].original)

/* When a kernel thread calls exec, it has an mm for a moment before the hart switches to that. */
static bool runs_own_mm(void)
{
	return current->mm && this_cpu_read(rvtlb_harts.running) != (void *)RVTLB_LAZY_TLB;
}

static long copy(void *to, const void __user *from, size_t size)
{
	return runs_own_mm() ? KERNELS(copy_from_user_nofault, COPY)(to, from, size) : -EFAULT;
}

static long copy_string(char *to, const void __user *from, long size)
{
	return runs_own_mm() ? KERNELS(strncpy_from_user_nofault, STRING)(to, from, size) : -EFAULT;
}

static long string_length(const void __user *from, long size)
{
	return runs_own_mm() ? KERNELS(strnlen_user_nofault, LENGTH)(from, size) : 0;
}

static bool is_needed(void)
{
	return (IS_ENABLED(CONFIG_EVENT_TRACING) || IS_ENABLED(CONFIG_BPF_SYSCALL)) &&
	       !rvtlb_patch_unsupported(&rvtlb_machine);
}

int rvtlb_uaccess_start(struct rvtlb_error *why)
{
	return is_needed() ? rvtlb_hooks_arm(&rvtlb_uaccess_hooks, why) : 0;
}

int __init rvtlb_uaccess_init(struct rvtlb_error *why)
{
	static void *const replacements[] __initconst = {
		[RVTLB_UACCESS_COPY] = copy,
		[RVTLB_UACCESS_STRING] = copy_string,
		[RVTLB_UACCESS_LENGTH] = string_length,
	};

	return is_needed() ? rvtlb_hooks_add(&rvtlb_uaccess_hooks, replacements, why) : 0;
}

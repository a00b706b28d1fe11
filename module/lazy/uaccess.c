// SPDX-License-Identifier: GPL-2.0-only

#include <linux/sched.h>
#include <linux/uaccess.h>

#include "lazy/lazy.h"
#include "lazy/uaccess.h"

#define HAS_TRACERS	(IS_ENABLED(CONFIG_EVENT_TRACING) || IS_ENABLED(CONFIG_BPF_SYSCALL))

#define KERNELS(name, id) ((typeof(name) *)rvtlb_uaccess_hooks.hooks[RVTLB_UACCESS_##id].original)

/* When a kernel thread calls exec, it has an mm for a moment before the hart switches to that. */
static bool runs_own_mm(void)
{
	return current->mm && this_cpu_read(rvtlb_harts.running) != RVTLB_LAZY_TLB;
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

static struct rvtlb_hook hooks[RVTLB_NR_UACCESS_HOOKS] __read_mostly = {
	[RVTLB_UACCESS_COPY] = RVTLB_HOOK_IF(HAS_TRACERS, "copy_from_user_nofault", copy),
	[RVTLB_UACCESS_STRING] =
		RVTLB_HOOK_IF(HAS_TRACERS, "strncpy_from_user_nofault", copy_string),
	[RVTLB_UACCESS_LENGTH] = RVTLB_HOOK_IF(HAS_TRACERS, "strnlen_user_nofault", string_length),
};

struct rvtlb_hook_set rvtlb_uaccess_hooks = RVTLB_HOOK_SET(hooks);

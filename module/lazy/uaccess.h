/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A tracer can read user memory from the idle loop or a kernel thread, through whichever mm is
 * in satp. That hart may have a deferred flush of the mm. So such a read fails, as it does on x86.
 */
#ifndef RVTLB_UACCESS_H
#define RVTLB_UACCESS_H

#include "hook/hook.h"

/* Armed while flushes are deferred. */
enum { RVTLB_UACCESS_COPY, RVTLB_UACCESS_STRING, RVTLB_UACCESS_LENGTH, RVTLB_NR_UACCESS_HOOKS };
extern struct rvtlb_hook_set rvtlb_uaccess_hooks;

#endif

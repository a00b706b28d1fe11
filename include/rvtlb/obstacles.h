/* SPDX-License-Identifier: GPL-2.0-only */
/* Why a kernel cannot do something, in the words of both the module and "rvtlbctl doctor". */
#ifndef RVTLB_OBSTACLES_H
#define RVTLB_OBSTACLES_H

#define RVTLB_NO_TRACER		"turn on CONFIG_FUNCTION_TRACER and CONFIG_DYNAMIC_FTRACE"
#define RVTLB_TRACER_OR_PREEMPT	"before Linux 6.16, full preemption rules out the function tracer"
#define RVTLB_NO_DIRECT_CALLS	"it needs the ftrace of Linux 6.10 or later"
#define RVTLB_NO_REDIRECT	"it needs the ftrace of Linux 6.1.16 or later"
#define RVTLB_NO_KPROBES	"turn on CONFIG_KPROBES"
#define RVTLB_NO_PATCH_WITH_LTO	"turn off CONFIG_LTO, which may change how a function is called"
#define RVTLB_NO_KPROBES_LOCK	"to keep kprobes away, turn on CONFIG_DEBUG_FS or CONFIG_KALLSYMS_ALL"
#define RVTLB_NO_LARGE_FAULTS	"this kernel fences one page at a time, so there is nothing to gain"
#define RVTLB_UNKNOWN_RECLAIM	"this kernel cannot batch, and its reclaim is not Linux 6.1's or 6.6's"
#define RVTLB_KNOWN_CLOBBERS \
	"this compiler lets callers rely on the registers that a function leaves"
#define RVTLB_NO_TABLE_SEARCH \
	"to look for jump labels, turn off CONFIG_LD_DEAD_CODE_DATA_ELIMINATION"
#define RVTLB_ONLY_OBSERVES	"the module may only observe: reload it without observe_only"

#endif

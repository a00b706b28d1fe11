/* SPDX-License-Identifier: GPL-2.0-only */
/* Why a kernel cannot do something, in the words of both the module and "rvtlbctl doctor". */
#ifndef RVTLB_UNSUPPORTED_H
#define RVTLB_UNSUPPORTED_H

#define RVTLB_NO_LARGE_FAULTS	"this kernel fences one page at a time, so there is nothing to gain"
#define RVTLB_UNKNOWN_RECLAIM \
	"this kernel cannot batch, and its reclaim is not Linux 6.1's or 6.6's"
#define RVTLB_KNOWN_CLOBBERS \
	"this compiler lets callers rely on the registers that a function leaves"
#define RVTLB_ONLY_OBSERVES	"the module may only observe: reload it without observe_only"
#define RVTLB_UNKNOWN_EQS \
	"ct_kernel_enter_state() or arch_ftrace_update_code() cannot be patched"

#endif

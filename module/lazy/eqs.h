/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Deferring flushes of the kernel's own addresses and code, on harts that are in one of RCU's
 * extended quiescent states (EQS): idle, or on a nohz_full CPU in user mode or in a guest.
 *
 * Such a hart runs only the kernel's entry and idle code, on memory that was in use before it got
 * there. Whatever ends an EQS, even an interrupt of the idle loop, first calls
 * ct_kernel_enter_state() to tell RCU. Our hook runs the deferred fences straight after that.
 *
 *	sender					hart, in ct_kernel_enter_state()
 *
 *	change the page tables or the code
 *	smp_mb()	[A]
 *	note the fence for the hart		leave the EQS, by an atomic that is
 *	smp_mb()	[B]			    fully ordered	[C]
 *	unless it is in an EQS, interrupt it	run the fences that are noted
 *
 * The barriers pair as in lazy.h. A hart in an EQS may still walk the tables speculatively,
 * so a flush that goes with a freed table is never deferred: see callers.h.
 */
#ifndef RVTLB_EQS_H
#define RVTLB_EQS_H

#include <linux/context_tracking.h>
#include <linux/cpumask.h>

#include "base/compat.h"
#include "base/error.h"
#include "hook/hook.h"

#define RVTLB_NR_EQS_HOOKS	2
extern struct rvtlb_hook rvtlb_eqs_functions[RVTLB_NR_EQS_HOOKS];
extern struct rvtlb_hook_set rvtlb_eqs_hooks;

enum rvtlb_eqs_fence { RVTLB_EQS_SFENCE = 1, RVTLB_EQS_FENCE_I = 2 };

/* Find the function to hook, in the module's init. Returns why it cannot be hooked, or NULL. */
const char *rvtlb_eqs_init(void);

/* Whether @cpu is in an EQS. The answer may be out of date at once. */
static inline bool rvtlb_in_eqs(unsigned int cpu)
{
	return !(atomic_read(&per_cpu_ptr(&context_tracking, cpu)->state) & CT_RCU_WATCHING);
}

/**
 * rvtlb_defer_in_eqs() - defer a fence on the harts that are in an EQS
 * @harts: other harts. Each hart whose fence is deferred is removed, and the caller has to
 *	interrupt the rest.
 * @fence: a flush of the entire TLB, or fence.i
 *
 * Context: Preemption is off, and the settings allow it. The caller has passed barrier A.
 * Return: The number of harts whose fence was deferred.
 */
unsigned int rvtlb_defer_in_eqs(struct cpumask *harts, enum rvtlb_eqs_fence fence);

/**
 * rvtlb_eqs_stop() - make every hart run its deferred fences, and remove the hook
 *
 * Context: It sleeps, and may stop the machine. The caller has published settings that defer none.
 */
void rvtlb_eqs_stop(void);

/*
 * The replacement in ftrace_update.S, and what that calls. A few functions that run in an EQS can
 * be traced, and a tracer that is about to start has memory that the harts there have not seen.
 */
void rvtlb_arch_ftrace_update_code(int command);
void rvtlb_run_noted_fences_everywhere(void);

#endif

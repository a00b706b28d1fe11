// SPDX-License-Identifier: GPL-2.0-only
/*
 * The fence.i for the kernel's own code. A hart in an EQS runs only the text of the kernel
 * and of live modules, so for any other text its fence.i can wait: see lazy/eqs.h. That is a
 * module which is being loaded, or a BPF program. A patch of live text is left to the kernel.
 */

#include <linux/module.h>
#include <linux/sched.h>

#include "base/compat.h"
#include "fence/fence.h"
#include "fence/masks.h"
#include "fence/remote.h"
#include "flush/icache.h"
#include "flush/report.h"
#include "flush/state.h"
#include "hook/hooks.h"
#include "lazy/callers.h"
#include "lazy/eqs.h"

/* The kernel's is_module_address(), which knows no module that is yet to be formed. */
static bool (*in_live_module)(unsigned long address) __read_mostly;

/* The task that is patching text which is not live. The kernel's text_mutex allows only one. */
static unsigned long patcher;

static bool is_for_new_code(enum rvtlb_caller caller)
{
	return caller == RVTLB_MODULE_LOADER || caller == RVTLB_BPF_JIT ||
	       (in_task() && READ_ONCE(patcher) == (unsigned long)current);
}

void rvtlb_flush_icache_all(void)
{
	const struct rvtlb_state *state;
	struct cpumask targets, others;
	enum rvtlb_transport transport;
	enum rvtlb_caller caller;
	bool defers;

	preempt_disable();
	/* First, since the caller may have patched a function that we are about to call. */
	rvtlb_fence_i();
	caller = rvtlb_identify_caller(_RET_IP_);
	state = rvtlb_current();
	transport = rvtlb_transport(&state->limits);
	defers = state->defers_kernel && state->defers_fence_i && transport != RVTLB_VIA_KERNEL &&
		 is_for_new_code(caller);

	mb();	/* A in eqs.h; the code also comes before the write that sends an IPI */
	rvtlb_other_harts(&targets, cpu_online_mask);
	others = targets;
	if (defers) {
		rvtlb_defer_in_eqs(&others, RVTLB_EQS_FENCE_I);
		if (rvtlb_any_harts(&others))
			rvtlb_remote_fence_i(transport, &others);
	}
	/* icache.c counts that call, which a compiler may have inlined. */
	if (caller != RVTLB_NEW_USER_CODE)
		rvtlb_report_fence_i(_RET_IP_, &targets, &others);
	preempt_enable();

	if (!defers)
		ICACHE_ORIGINAL(flush_icache_all, ALL)();
}

static bool begin_patch(const void *address)
{
	unsigned long start = (unsigned long)address;

	if (is_kernel_mapping(start) || (in_live_module && in_live_module(start)) || !in_task())
		return false;
	WRITE_ONCE(patcher, (unsigned long)current);
	return true;
}

static int end_patch(bool was_noted, int result)
{
	if (was_noted)
		WRITE_ONCE(patcher, 0);
	return result;
}

/* These two write text, and end with flush_icache_all(). */

int rvtlb_patch_text_nosync(void *address, const void *insns, size_t size)
{
	bool noted = begin_patch(address);

	return end_patch(noted,
			 ICACHE_ORIGINAL(rvtlb_patch_text_nosync, PATCH)(address, insns, size));
}

int rvtlb_patch_text_set_nosync(void *address, u8 byte, size_t size)
{
	bool noted = begin_patch(address);

	return end_patch(noted,
			 ICACHE_ORIGINAL(rvtlb_patch_text_set_nosync, FILL)(address, byte, size));
}

void __init rvtlb_kernel_code_init(void)
{
	unsigned int id;

	in_live_module = (void *)rvtlb_symbol("is_module_address");
	/* Without a hook, the kernel's own code sends that fence.i to every hart. */
	for (id = RVTLB_ICACHE_ALL; id <= RVTLB_ICACHE_FILL; id++)
		if ((IS_ENABLED(CONFIG_MODULES) && !in_live_module) ||
		    !rvtlb_can_patch(rvtlb_icache_functions[id].name))
			rvtlb_icache_functions[id].replacement = NULL;
}

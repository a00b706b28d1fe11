// SPDX-License-Identifier: GPL-2.0-only
/* rvtlb: switch and measure the TLB flush policy of a running RISC-V kernel. */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>
#include <rvtlb/interface.h>
#include <rvtlb/rules.h>

#include "../debugfs-ui/kernel/ui.h"
#include "base/sections.h"
#include "base/symbols.h"
#include "config/machine.h"
#include "flush/code.h"
#include "flush/icache.h"
#include "flush/original.h"
#include "flush/reclaim.h"
#include "hook/back_end.h"
#include "hook/hooks.h"
#include "lazy/deferred.h"
#include "lazy/eqs.h"
#include "lazy/track.h"
#include "lazy/uaccess.h"
#include "watch/notes.h"

#define CREATE_TRACE_POINTS
#include "flush/trace.h"

static_assert(RVTLB_NR_ENTRIES + RVTLB_NR_SWITCH_HOOKS + RVTLB_NR_ICACHE_HOOKS +
	      RVTLB_NR_RECLAIM_HOOKS + RVTLB_NR_UACCESS_HOOKS + RVTLB_NR_EQS_HOOKS +
	      RVTLB_NR_NOTE_HOOKS <= RVTLB_MAX_HOOKS);

static int __init add_hooks(struct rvtlb_error *why)
{
	rvtlb_kernel_code_init();
	rvtlb_notes_init();
	return rvtlb_hooks_add(&rvtlb_flush_hooks, why) ?:
	       rvtlb_hooks_add(&rvtlb_switch_hooks, why) ?:
	       rvtlb_hooks_add(&rvtlb_icache_hooks, why) ?:
	       rvtlb_hooks_add(&rvtlb_reclaim_hooks, why) ?:
	       rvtlb_hooks_add(&rvtlb_eqs_hooks, why) ?:
	       rvtlb_hooks_add(&rvtlb_note_hooks, why) ?:
	       /* A kernel that cannot be patched has no lazy, and may have dropped these. */
	       (rvtlb_patch_unsupported(&rvtlb_machine) ? 0 :
		rvtlb_hooks_add(&rvtlb_uaccess_hooks, why));
}

static int __init rvtlb_init(void)
{
	struct rvtlb_error why;
	int err;

	err = rvtlb_symbols_init(&why) ?: rvtlb_machine_init(&why) ?:
	      rvtlb_hooks_init(rvtlb_params_hooks(), &why) ?: add_hooks(&why);
	if (err)
		goto refuse;

	rvtlb_code_init();
	rvtlb_origins_init();
	rvtlb_callers_init();
	err = rvtlb_params_start(&why);
	if (err)
		goto release_hooks;

	rvtlb_files_create();
	return 0;

release_hooks:
	rvtlb_hooks_exit();
	rvtlb_deferred_free();
refuse:
	pr_err("not %s: %s\n", RVTLB_BUILT_IN ? "started" : "loaded", why.text);
	return err;
}

static void __exit rvtlb_exit(void)
{
	rvtlb_files_remove();
	rvtlb_params_stop();
	rvtlb_hooks_exit();
	rvtlb_reports_remove();
	rvtlb_deferred_free();
}

late_initcall(rvtlb_init);
module_exit(rvtlb_exit);

MODULE_DESCRIPTION("Switch and measure the RISC-V TLB flush policy at run time");
MODULE_VERSION(RVTLB_VERSION);
MODULE_LICENSE("GPL");

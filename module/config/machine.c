// SPDX-License-Identifier: GPL-2.0-only

#include "base/layout.h"
#include "base/machine.h"
#include "base/sections.h"
#include "config/machine.h"
#include "fault/patch.h"
#include "flush/reclaim.h"
#include "hook/displaced.h"
#include "lazy/eqs.h"
#include "lazy/tables.h"
#include "text/jump.h"

struct rvtlb_machine rvtlb_machine __hot_data;

int __init rvtlb_machine_init(struct rvtlb_error *why)
{
	struct rvtlb_machine *machine = &rvtlb_machine;
	int err;

	/* Nothing may read a task or an mm before their layout has been checked. */
	err = rvtlb_machine_probe(machine, why) ?: (RVTLB_BUILT_IN ? 0 : rvtlb_layout_check(why));
	if (err)
		return err;

	rvtlb_tables_init();
	machine->stacks_need_faults = rvtlb_stacks_need_faults();

	/* These two decide whether text can be patched, on which the rest depends. */
	machine->kprobes_lock = rvtlb_jumps_init();
	machine->table_search = rvtlb_displaced_init();

	machine->eqs_unsupported = rvtlb_eqs_init();
	machine->fault_code_unsupported = rvtlb_fault_patch_init();
	machine->batch_unsupported = rvtlb_reclaim_init();
	machine->sees_refaults = rvtlb_reclaim_can_be_hooked();
	return 0;
}

/* SPDX-License-Identifier: GPL-2.0-only */

#include <linux/linkage.h>
#include <asm/asm.h>

#include "fault/loop.h"

#define FRAME	(16 * SZREG)

.macro	scratch_registers op
	.set	slot, 0
	.irp	reg, ra, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7
	\op	\reg, slot(sp)
	.set	slot, slot + SZREG
	.endr
.endm

/* A stub calls this from the middle of a function, where any register may be live. */
SYM_CODE_START(rvtlb_fault_stub_call)
	addi	sp, sp, -FRAME
	scratch_registers REG_S
	REG_L	a0, FRAME + RVTLB_STUB_FIRST(sp)
	REG_L	a1, FRAME + RVTLB_STUB_LAST(sp)
	call	rvtlb_fault_fence_between
	scratch_registers REG_L
	addi	sp, sp, FRAME
	ret
SYM_CODE_END(rvtlb_fault_stub_call)

/* Room for the stubs, in the module's own text. Zeros are illegal instructions. */
SYM_CODE_START(rvtlb_fault_stubs)
	.fill	RVTLB_MAX_LOOPS * RVTLB_STUB_SIZE, 1, 0
SYM_CODE_END(rvtlb_fault_stubs)

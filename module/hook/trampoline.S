/* SPDX-License-Identifier: GPL-2.0-only */

#include <linux/linkage.h>
#include <asm/asm.h>

#include "base/sections.h"

/*
 * ftrace jumps here from the top of a hooked function, with its arguments
 * and ra as the caller left them, and t0 pointing at its body. t0 tells which
 * function that is. The replacement then returns straight to the caller.
 *
 * Both ways out jump through t0: that pops what the call site's "jalr t0"
 * pushed on the return address stack, so later returns are still predicted.
 */
	.section FLUSH_TEXT, "ax"
SYM_CODE_START(rvtlb_trampoline)
	lla	t1, rvtlb_redirects
1:	REG_L	t2, 0(t1)
	beq	t2, t0, 2f
	addi	t1, t1, 2 * SZREG
	bnez	t2, 1b
	jr	t0			/* not in the table: the kernel's code runs */
2:	REG_L	t0, SZREG(t1)
	jr	t0
SYM_CODE_END(rvtlb_trampoline)

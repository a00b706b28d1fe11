/* SPDX-License-Identifier: GPL-2.0-only */

#include <linux/linkage.h>
#include <asm/asm.h>

/*
 * The replacement for __switch_to(). That returns only when its task next runs,
 * perhaps after the module has gone. So it is jumped to, never called, with the
 * stack and ra as the scheduler left them.
 */
SYM_CODE_START(rvtlb___switch_to)
	addi	sp, sp, -4 * SZREG
	REG_S	ra, 0 * SZREG(sp)
	REG_S	a0, 1 * SZREG(sp)
	REG_S	a1, 2 * SZREG(sp)
	call	rvtlb_before_switch_to
	mv	t1, a0
	REG_L	ra, 0 * SZREG(sp)
	REG_L	a0, 1 * SZREG(sp)
	REG_L	a1, 2 * SZREG(sp)
	addi	sp, sp, 4 * SZREG
	jr	t1
SYM_CODE_END(rvtlb___switch_to)

/* SPDX-License-Identifier: GPL-2.0-only */
/* To be included: makes a replacement that only does something before the kernel's function. */

#include <linux/linkage.h>
#include <asm/asm.h>

/*
 * The kernel's function may sleep, and return after the module has gone. So it is
 * jumped to, never called, with the stack and ra as its caller left them. \work is
 * given the arguments, of which there are at most three, and returns that function.
 */
.macro	before name, work
SYM_CODE_START(\name)
	addi	sp, sp, -4 * SZREG
	REG_S	ra, 0 * SZREG(sp)
	REG_S	a0, 1 * SZREG(sp)
	REG_S	a1, 2 * SZREG(sp)
	REG_S	a2, 3 * SZREG(sp)
	call	\work
	mv	t1, a0
	REG_L	ra, 0 * SZREG(sp)
	REG_L	a0, 1 * SZREG(sp)
	REG_L	a1, 2 * SZREG(sp)
	REG_L	a2, 3 * SZREG(sp)
	addi	sp, sp, 4 * SZREG
	jr	t1
SYM_CODE_END(\name)
.endm

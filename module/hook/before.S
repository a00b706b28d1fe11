/* SPDX-License-Identifier: GPL-2.0-only */
/* To be included: makes a replacement that only does something before the kernel's function. */

#include <linux/linkage.h>
#include <asm/asm.h>

#include "hook/hook.h"

/* Apply \access to ra and to the first \args arguments, each with its word of the frame. */
.macro	each_register access, args
	\access	ra, 0(sp)
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7
	.if	\n < \args
	\access	a\n, (\n + 1) * SZREG(sp)
	.endif
	.endr
.endm

/*
 * The kernel's function may sleep, and return after the module has gone. So it is
 * jumped to, never called, with the stack and ra as its caller left them. It is that of
 * \hooks[\nth], and has at most \args arguments, which \work is given first.
 * If the word \only_if is named and is 0, \work is left out.
 */
.macro	before name, work, args, hooks, nth, only_if
SYM_CODE_START(\name)
	.ifnb	\only_if
	REG_L	t1, \only_if
	beqz	t1, 1f
	.endif
	addi	sp, sp, -(\args / 2 + 1) * 2 * SZREG
	each_register REG_S, \args
	call	\work
	each_register REG_L, \args
	addi	sp, sp, (\args / 2 + 1) * 2 * SZREG
1:	REG_L	t1, \hooks + \nth * RVTLB_HOOK_SIZE
	jr	t1
SYM_CODE_END(\name)
.endm

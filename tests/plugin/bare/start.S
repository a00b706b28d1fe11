/* SPDX-License-Identifier: GPL-2.0-only */
/* From reset to main(hart) in supervisor mode, and the ways into and out of user mode. */

#define STACK_SHIFT	14
#define SSTATUS_SPP	0x100

	.option	norvc
	.section .init, "ax"
	.globl	_start
_start:
	li	t0, -1
	csrw	pmpaddr0, t0
	csrw	medeleg, t0
	csrw	mideleg, t0
	csrwi	pmpcfg0, 0x1f
	li	t0, 0x800
	csrw	mstatus, t0
	la	t0, main
	csrw	mepc, t0
	la	t0, trap
	csrw	stvec, t0
	csrr	a0, mhartid
	addi	tp, a0, 1
	slli	t0, tp, STACK_SHIFT
	la	sp, stacks
	add	sp, sp, t0
	mret

	.text
/* visit_user_mode(where, thread) */
	.globl	visit_user_mode, call_kernel
visit_user_mode:
	csrw	sepc, a0
	csrw	sscratch, a1
	li	t0, SSTATUS_SPP
	csrc	sstatus, t0
	sret
call_kernel:
	ecall

/* An interrupt is cleared. Any other trap ends the function that took it. */
	.p2align 2
trap:
	csrr	t6, scause
	bgez	t6, 1f
	csrwi	sip, 0
	sret
1:	ret

	.globl	load, store, interrupt, nap, count_down
load:
	lb	a0, (a0)
	ret
store:
	sb	zero, (a0)
	ret
interrupt:
	csrwi	sie, 2
	csrwi	sip, 2
	csrsi	sstatus, 2
	csrci	sstatus, 2
	ret
nap:
	csrwi	sie, 2
	csrwi	sip, 2
	wfi
	csrwi	sip, 0
	ret
count_down:
	addi	a0, a0, -1
	bnez	a0, count_down
	ret

	.bss
	.balign	16
stacks:
	.skip	2 << STACK_SHIFT

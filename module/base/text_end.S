/* SPDX-License-Identifier: GPL-2.0-only */
/* Built in, this file is linked last: see sections.S. */

	.globl	rvtlb_text_end, rvtlb_unlikely_end

	.text
	unimp	/* A call may be the last instruction, and its return address is still ours. */
rvtlb_text_end:
	unimp

	.section .text.unlikely, "ax"
	unimp
rvtlb_unlikely_end:
	unimp

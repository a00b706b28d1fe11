/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * This file is linked first, so each section of sections.h starts with a page. It has to
 * stay empty: the assembler pads a section to its alignment.
 */

#include <asm/page.h>

	.option	norelax

	.section .data..hot, "aw"
	.balign	PAGE_SIZE

	.section .text.hot, "ax"
	.balign	PAGE_SIZE

	.section .text.flush, "ax"
	.balign	PAGE_SIZE

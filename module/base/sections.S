/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * This file is linked first. In a module it starts each section with a page, and has to stay
 * empty: the assembler pads a section to its alignment. Built in, it marks where our code starts.
 * Each mark has an instruction, so that kallsyms does not give its name to a function.
 */

#include <asm/page.h>

#include "base/sections.h"

#ifdef MODULE
	.section HOT_DATA, "aw"
	.balign	PAGE_SIZE

	.section HOT_TEXT, "ax"
	.balign	PAGE_SIZE

	.section FLUSH_TEXT, "ax"
	.balign	PAGE_SIZE
#else
	.globl	rvtlb_text_start, rvtlb_unlikely_start

	.text
rvtlb_text_start:
	unimp

	.section .text.unlikely, "ax"
rvtlb_unlikely_start:
	unimp
#endif

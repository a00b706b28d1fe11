/* SPDX-License-Identifier: GPL-2.0-only */

#include <asm/page.h>

#include "hook/before.S"

/* This file is linked first, so both sections of base/sections.h start with a page. */
	.section .data..hot, "aw"
	.balign	PAGE_SIZE

	.section .text.hot, "ax"
	.balign	PAGE_SIZE
	before	rvtlb___switch_to, rvtlb_before_switch_to

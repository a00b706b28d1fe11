/* SPDX-License-Identifier: GPL-2.0-only */

#include "base/sections.h"
#include "hook/before.S"

	.section HOT_TEXT, "ax"
	before	rvtlb___switch_to, rvtlb_before_switch_to, 2, rvtlb_switch_functions, 1

/* SPDX-License-Identifier: GPL-2.0-only */

#include "hook/before.S"

	.text
	before	rvtlb_arch_ftrace_update_code, rvtlb_run_noted_fences_everywhere, 1, \
		rvtlb_eqs_functions, 1

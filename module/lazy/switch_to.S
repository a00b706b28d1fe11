/* SPDX-License-Identifier: GPL-2.0-only */

#include "hook/before.S"

	before	rvtlb___switch_to, rvtlb_before_switch_to

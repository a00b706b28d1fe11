/* SPDX-License-Identifier: GPL-2.0-only */

#include <linux/linkage.h>

#include "base/sections.h"
#include "hook/back_end.h"
#include "text/move.h"

	.section HOT_TEXT, "ax"

/* Room for displaced instructions, in the module's own text. Zeros are illegal instructions. */
SYM_CODE_START(rvtlb_displaced_insns)
	.fill	RVTLB_MAX_HOOKS * RVTLB_DISPLACED_SIZE, 1, 0
SYM_CODE_END(rvtlb_displaced_insns)

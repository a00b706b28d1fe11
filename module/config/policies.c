// SPDX-License-Identifier: GPL-2.0-only

#include "config/policies.h"

/* From "eager" on, each adds one idea to the row above. */
const struct rvtlb_policy rvtlb_policies[] = {
	[RVTLB_STOCK]	= { .name = "stock" },
	[RVTLB_OBSERVE]	= { .name = "observe", .hooks = true },
	[RVTLB_EAGER]	= { .name = "eager", .hooks = true, .flushes = true },
	[RVTLB_BATCHED]	= { .name = "batched", .hooks = true, .flushes = true, .batches = true },
	[RVTLB_LAZY]	= { .name = "lazy", .hooks = true, .flushes = true, .batches = true,
			    .spares = true },
	{ }
};

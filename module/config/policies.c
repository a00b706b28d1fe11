// SPDX-License-Identifier: GPL-2.0-only

#include "config/policies.h"

const struct rvtlb_policy rvtlb_policies[] = {
	RVTLB_BUILTIN_POLICIES,
	{ }
};

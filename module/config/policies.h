/* SPDX-License-Identifier: GPL-2.0-only */
/* The values of the policy knob. To add one, see docs/own-policy.md. */
#ifndef RVTLB_POLICIES_H
#define RVTLB_POLICIES_H

#include <rvtlb/policy.h>

#include "fence/plan.h"

/* Indexed by the knob's value. It ends with a row that has no name. */
extern const struct rvtlb_policy rvtlb_policies[];

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Timing the fences and the transports by themselves, for "rvtlbctl costs". */
#ifndef RVTLB_COSTS_H
#define RVTLB_COSTS_H

#include <linux/cpumask.h>

#include "base/error.h"

/**
 * rvtlb_cost() - time one primitive, on the caller's hart and in its address space
 * @name: one of RVTLB_PRIMITIVES
 * @harts: the targets of a remote flush; the caller's hart and offline ones are left out
 * @picoseconds: the result: the mean of one short run, which may be negative for a refill
 * @why: the reason for a refusal
 *
 * It only adds flushes, and none that an erratum forbids, so it is safe under any policy.
 * The caller has to refuse it under observe_only.
 *
 * Context: It sleeps. The caller has an mm.
 * Return: 0, -EINVAL for no such primitive, -EOPNOTSUPP if this machine lacks it, or -ENOMEM.
 */
int rvtlb_cost(const char *name, const struct cpumask *harts, s64 *picoseconds,
	       struct rvtlb_error *why);

#endif

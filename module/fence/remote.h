/* SPDX-License-Identifier: GPL-2.0-only */
/* Reaching other harts. */
#ifndef RVTLB_REMOTE_H
#define RVTLB_REMOTE_H

#include <linux/cpumask.h>
#include <linux/irqflags.h>
#include <linux/preempt.h>

#include "fence/plan.h"

static inline bool rvtlb_may_ipi(void)
{
	return in_task() && !irqs_disabled();
}

/* On this hart, and counted. */
void rvtlb_local_fence(const struct rvtlb_plans *plans);

enum rvtlb_transport rvtlb_remote_fence(const struct rvtlb_plans *plans, enum rvtlb_transport transport,
				    const struct cpumask *harts);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* A policy says who flushes, when, and which harts hear of it. */
#ifndef RVTLB_POLICY_H
#define RVTLB_POLICY_H

#include <linux/types.h>

#include "fence/plan.h"

struct rvtlb_policy {
	const char *name;
	bool hooks;	/* the entry points are hooked, and requests counted */
	bool flushes;	/* rvtlb flushes, not the kernel */
	bool batches;	/* reclaim and migration may put their flushes off */
	bool spares;	/* harts that do not run the address space catch up later */
	/*
	 * Optional: the last word on each plan, and with @spares on who has to
	 * hear of it at once. @other_harts may have the translations cached.
	 * It must not sleep, and interrupts may be off. See docs/own-policy.md.
	 */
	void (*revise)(const struct rvtlb_request *req, unsigned int other_harts,
		       struct rvtlb_plan *plan, enum rvtlb_recipients *recipients);
};

enum {
	RVTLB_STOCK,
	RVTLB_OBSERVE,
	RVTLB_EAGER,
	RVTLB_BATCHED,
	RVTLB_LAZY,
};

/* Ends with a row that has no name. */
extern const struct rvtlb_policy rvtlb_policies[];

#endif

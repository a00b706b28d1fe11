/* SPDX-License-Identifier: GPL-2.0-only */
/* A policy says who flushes, when, and which harts hear of it. */
#ifndef RVTLB_POLICY_H
#define RVTLB_POLICY_H

#include <rvtlb/machine.h>

struct rvtlb_plan;
struct rvtlb_request;
enum rvtlb_targets;

/**
 * struct rvtlb_policy - one value of the policy knob
 * @name: that value
 * @hooks: the entry points are hooked, and requests are counted
 * @flushes: rvtlb does the flushing, and not the kernel
 * @batches: with @flushes, reclaim and migration may put their flushes off
 * @defers: a hart that is not a target of a flush runs that flush later, in switch_mm()
 * @revise: optional; has the last word on each plan and, with @defers, on its
 *	target harts. It is told how many other harts may have the translations
 *	cached. It must not sleep, and interrupts may be off. See docs/own-policy.md.
 */
struct rvtlb_policy {
	const char *name;
	bool hooks, flushes, batches, defers;
	void (*revise)(const struct rvtlb_request *req, unsigned int other_harts,
		       struct rvtlb_plan *plan, enum rvtlb_targets *targets);
};

/* Each flag above, and the name by which "info" lists it for the policy in effect. */
#define RVTLB_POLICY_TRAITS(X) \
	X(hooks, "hooks") X(flushes, "flushes") X(batches, "batches") X(defers, "spares")

enum { RVTLB_STOCK, RVTLB_OBSERVE, RVTLB_EAGER, RVTLB_BATCHED, RVTLB_LAZY };

/* The first rows of a table of policies. Each adds one idea to the row above it. */
#define RVTLB_BUILTIN_POLICIES									\
	[RVTLB_STOCK]	= { .name = "stock" },							\
	[RVTLB_OBSERVE]	= { .name = "observe", .hooks = true },					\
	[RVTLB_EAGER]	= { .name = "eager", .hooks = true, .flushes = true },			\
	[RVTLB_BATCHED]	= { .name = "batched", .hooks = true, .flushes = true, .batches = true }, \
	[RVTLB_LAZY]	= { .name = "lazy", .hooks = true, .flushes = true, .batches = true,	\
			    .defers = true }

#endif

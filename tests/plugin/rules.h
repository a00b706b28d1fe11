/* SPDX-License-Identifier: GPL-2.0-only */
/* What a fence drops. The judge, the meter and the host's strict model all go by this. */
#ifndef PLUGIN_RULES_H
#define PLUGIN_RULES_H

#include <stdbool.h>

/* The operands of sfence.vma or sinval.vma. A register that holds 0 is not x0. */
struct fence {
	bool by_address, by_asid;
	unsigned long addr, asid;
};

/* What a TLB knows an entry by. Each PTE of a NAPOT page is a small page of its own. */
struct tag {
	unsigned long start, size, asid;
	bool global, leaf;
};

static inline bool fence_covers(const struct fence *fence, const struct tag *tag)
{
	if (fence->by_asid && (tag->global || tag->asid != fence->asid))
		return false;
	return !fence->by_address || (tag->leaf && fence->addr - tag->start < tag->size);
}

#endif

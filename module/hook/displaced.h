/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeping a function callable, for the back ends that write over its start. */
#ifndef RVTLB_DISPLACED_H
#define RVTLB_DISPLACED_H

#include "base/error.h"
#include "hook/hook.h"
#include "text/move.h"

/* Looks up the kernel's tables, in the module's init. Returns whether they can be searched. */
bool rvtlb_displaced_init(void);

/**
 * rvtlb_displace() - give a hook an original that does not run its first bytes in place
 * @hook: the hook, which is not armed
 * @start: the first instructions of its body, as they are without a breakpoint
 * @cover: how many bytes the back end will write over
 * @why: the reason for a refusal
 *
 * Context: It sleeps. rvtlb_displaced_unsupported() has returned NULL.
 * Return: 0 or an errno.
 */
int rvtlb_displace(struct rvtlb_hook *hook, const struct rvtlb_code *start, size_t cover,
		   struct rvtlb_error *why);

/* The body of @hook's function, in place in the kernel's text. */
static inline struct rvtlb_code rvtlb_body_code(const struct rvtlb_hook *hook)
{
	return (struct rvtlb_code) { (void *)hook->body.start, hook->body.size, hook->body.start };
}

/* In slots.S: RVTLB_DISPLACED_SIZE bytes for each hook. */
void rvtlb_displaced_insns(void);

#endif

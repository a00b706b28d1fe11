/* SPDX-License-Identifier: GPL-2.0-only */
/* The way to the kernel's own code, for the back ends that write over its start. */
#ifndef RVTLB_MOVED_H
#define RVTLB_MOVED_H

#include "base/error.h"
#include "hook/hook.h"
#include "text/move.h"

void rvtlb_moved_init(void);
const char *rvtlb_moved_obstacle(void);
int rvtlb_move_aside(struct rvtlb_hook *hook, const struct rvtlb_code *start, size_t cover,
		     struct rvtlb_error *why);

static inline struct rvtlb_code rvtlb_body_code(const struct rvtlb_hook *hook)
{
	return (struct rvtlb_code) { (void *)hook->body.start, hook->body.size, hook->body.start };
}

/* In slots.S: RVTLB_MOVED_SIZE bytes for each hook. */
void rvtlb_moved_code(void);

#endif

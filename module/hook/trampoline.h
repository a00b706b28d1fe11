/* SPDX-License-Identifier: GPL-2.0-only */
/* What ftrace.c and trampoline.S share. */
#ifndef RVTLB_TRAMPOLINE_H
#define RVTLB_TRAMPOLINE_H

#include "hook/back_end.h"

/**
 * struct rvtlb_redirect - where ftrace's call from one function goes
 * @body: the address that ftrace would return to, which tells the function
 * @replacement: what runs in its place
 */
struct rvtlb_redirect {
	unsigned long body;
	void *replacement;
};

/* The trampoline, and the table that it searches. A row of zeros ends that. */
extern struct rvtlb_redirect rvtlb_redirects[RVTLB_MAX_HOOKS + 1];
void rvtlb_trampoline(void);

#endif

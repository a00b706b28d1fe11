/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The replacements for the kernel's entry points. Each only puts its arguments into
 * a request or, while a batch is open, hands them to batch.c.
 */
#ifndef RVTLB_ENTRY_H
#define RVTLB_ENTRY_H

#include "base/error.h"

/**
 * rvtlb_entries_init() - hand the replacements to rvtlb_flush_hooks
 * @why: the reason for a refusal
 *
 * Context: The module's init, after rvtlb_hooks_init(). Nothing is patched.
 * Return: 0, or an errno if the kernel lacks an entry point that its headers declare.
 */
int rvtlb_entries_init(struct rvtlb_error *why);

#endif

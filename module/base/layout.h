/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether the headers that rvtlb was built with describe the running kernel's structures. */
#ifndef RVTLB_LAYOUT_H
#define RVTLB_LAYOUT_H

#include "base/error.h"

/**
 * rvtlb_layout_check() - compare the fields that rvtlb relies on with the running kernel
 * @why: the reason for a refusal, which names the first field that is not in its place
 *
 * Context: The module's init, after rvtlb_machine_probe(), and before anything else
 * reads a task, an mm, a VMA, a page or an inode.
 * Return: 0, -ENOEXEC for a mismatch, or the errno with which the kernel refused an object.
 */
int rvtlb_layout_check(struct rvtlb_error *why);

#endif

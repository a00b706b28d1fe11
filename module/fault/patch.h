/* SPDX-License-Identifier: GPL-2.0-only */
/* The text patch that takes over the fault path's fences. The caller serialises its changes. */
#ifndef RVTLB_FAULT_PATCH_H
#define RVTLB_FAULT_PATCH_H

#include "base/error.h"

/* The kinds of fault that fence a range, each from a place of its own. */
enum rvtlb_fault_path {
	RVTLB_FAULT_ANON,
	RVTLB_FAULT_SWAP,
	RVTLB_FAULT_FILE,
	RVTLB_NR_FAULT_PATHS
};

/* Look for code to patch, in the module's init. Returns why none of it can be, or NULL. */
const char *rvtlb_fault_patch_init(void);

/**
 * rvtlb_fault_patch_arm() - write the patch, unless it is there
 * @why: the reason for a refusal
 *
 * Context: It sleeps, and stops the machine. rvtlb_fault_unsupported() has returned NULL.
 * Return: 0, or an errno with the text as it was.
 */
int rvtlb_fault_patch_arm(struct rvtlb_error *why);

/**
 * rvtlb_fault_patch_disarm() - put the text back, and wait for every fault in our code
 *
 * Context: It sleeps, for as long as a kprobe is in the way, and stops the machine.
 */
void rvtlb_fault_patch_disarm(void);

/**
 * rvtlb_fault_patch_covers() - whether a kind of fault goes through the code to patch
 * @path: the kind
 *
 * Context: Any.
 * Return: true if fault_threshold can apply to it.
 */
bool rvtlb_fault_patch_covers(enum rvtlb_fault_path path);

/**
 * rvtlb_fault_patch_is_armed() - whether the patch is in place, for "info"
 *
 * Context: Any. It needs no lock.
 * Return: true if so.
 */
bool rvtlb_fault_patch_is_armed(void);

#endif

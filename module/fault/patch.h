/* SPDX-License-Identifier: GPL-2.0-only */
/* Taking over the fault path's fences. settings.c serialises arming and disarming. */
#ifndef RVTLB_FAULT_PATCH_H
#define RVTLB_FAULT_PATCH_H

#include "base/error.h"

enum rvtlb_fault_path {
	RVTLB_FAULT_ANON,
	RVTLB_FAULT_SWAP,
	RVTLB_FAULT_FILE,
	RVTLB_NR_FAULT_PATHS
};

void rvtlb_fault_patch_init(void);
int rvtlb_fault_patch_check(struct rvtlb_error *why);
int rvtlb_fault_patch_arm(struct rvtlb_error *why);
void rvtlb_fault_patch_disarm(void);

bool rvtlb_fault_patch_covers(enum rvtlb_fault_path path);
bool rvtlb_fault_patch_is_armed(void);

#endif

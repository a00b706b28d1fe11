/* SPDX-License-Identifier: GPL-2.0-only */
/* Taking over the fault path's fences. settings.c serialises arming and disarming. */
#ifndef RVTLB_SPLICE_H
#define RVTLB_SPLICE_H

#include "base/error.h"

enum rvtlb_fault_path {
	RVTLB_FAULT_ANON,
	RVTLB_FAULT_SWAP,
	RVTLB_FAULT_FILE,
	RVTLB_NR_FAULT_PATHS
};

void rvtlb_splice_init(void);
int rvtlb_splice_check(struct rvtlb_error *why);
int rvtlb_splice_arm(struct rvtlb_error *why);
void rvtlb_splice_disarm(void);

bool rvtlb_splice_covers(enum rvtlb_fault_path path);
bool rvtlb_splice_is_armed(void);

#endif

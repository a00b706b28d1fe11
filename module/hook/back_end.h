/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A back end sends the kernel's calls to the replacements. Text patches serve every set. The
 * other back ends serve only the one set that is marked as removable.
 */
#ifndef RVTLB_BACK_END_H
#define RVTLB_BACK_END_H

#define RVTLB_MAX_SETS		7
#define RVTLB_MAX_HOOKS		42

#ifndef __ASSEMBLY__

#include "base/error.h"
#include "hook/hook.h"

/**
 * struct rvtlb_back_end - one value of the hooks parameter
 * @arm: hooks all of a set or none; -ENOTRECOVERABLE if some may be in place for good
 * @disarm: unhooks, and waits for every task in a replacement; it fails only as above
 * @exit: optional; frees what @arm has kept
 */
struct rvtlb_back_end {
	int (*arm)(struct rvtlb_hook_set *set, struct rvtlb_error *why);
	int (*disarm)(struct rvtlb_hook_set *set);
	void (*exit)(void);
};

extern const struct rvtlb_back_end rvtlb_direct_back_end, rvtlb_callback_back_end;
extern const struct rvtlb_back_end rvtlb_patch_back_end, rvtlb_kprobes_back_end;

#endif
#endif

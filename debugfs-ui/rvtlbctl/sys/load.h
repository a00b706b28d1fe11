/* SPDX-License-Identifier: GPL-2.0-only */
/* Loading the module, now or at boot, and unloading it. */
#ifndef RVTLBCTL_LOAD_H
#define RVTLBCTL_LOAD_H

#include <rvtlb/interface.h>

#define BUILT_MODULE	"./" RVTLB_NAME ".ko"

/* Load BUILT_MODULE or, without that, the installed one. Returns NULL, or why not, to be freed. */
char *module_load(void);
void module_unload(void);

/* The line that applies @settings at each boot, for the caller to free, and where it belongs. */
char *module_boot_line(const char *settings);
const char *module_boot_place(void);

#endif

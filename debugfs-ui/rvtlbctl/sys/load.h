/* SPDX-License-Identifier: GPL-2.0-only */
/* Loading and unloading the module. */
#ifndef RVTLBCTL_LOAD_H
#define RVTLBCTL_LOAD_H

#include <rvtlb/interface.h>

#define BUILT_MODULE	"./" RVTLB_NAME ".ko"

/* Load BUILT_MODULE or, without that, the installed one. Returns NULL, or why not, to be freed. */
char *module_load(void);
void module_unload(void);

#endif

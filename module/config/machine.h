/* SPDX-License-Identifier: GPL-2.0-only */
/* The owner of rvtlb_machine, which asks each part of the module what this kernel allows. */
#ifndef RVTLB_CONFIG_MACHINE_H
#define RVTLB_CONFIG_MACHINE_H

#include "base/error.h"

/* Fill it in, in the module's init and after rvtlb_symbols_init(). Returns 0 or an errno. */
int rvtlb_machine_init(struct rvtlb_error *why);

#endif

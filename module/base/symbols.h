/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef RVTLB_SYMBOLS_H
#define RVTLB_SYMBOLS_H

#include <linux/kallsyms.h>

#include "base/error.h"

struct rvtlb_extent {
	unsigned long start, size;
};

static inline bool rvtlb_extent_has(struct rvtlb_extent extent, unsigned long address)
{
	return address - extent.start < extent.size;
}

int rvtlb_symbols_init(struct rvtlb_error *why);
unsigned long rvtlb_symbol(const char *name);
struct rvtlb_extent rvtlb_symbol_at(unsigned long address, char name[KSYM_SYMBOL_LEN]);
struct rvtlb_extent rvtlb_function(const char *name);
unsigned long rvtlb_function_body(unsigned long address);

#endif

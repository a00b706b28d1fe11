/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's functions and variables, exported or not, through kallsyms. */
#ifndef RVTLB_SYMBOLS_H
#define RVTLB_SYMBOLS_H

#include <linux/kallsyms.h>

#include "base/error.h"

/**
 * struct rvtlb_extent - where a symbol lies
 * @start: its address
 * @size: in bytes; 0 stands for no symbol
 */
struct rvtlb_extent {
	unsigned long start, size;
};

/* Whether @address lies in @extent. */
static inline bool rvtlb_extent_has(struct rvtlb_extent extent, unsigned long address)
{
	return address - extent.start < extent.size;
}

/**
 * rvtlb_symbols_init() - find the kernel's own lookup, on which the rest depends
 * @why: the reason for a refusal
 *
 * Context: The module's init, before anything else.
 * Return: 0 or -EOPNOTSUPP.
 */
int rvtlb_symbols_init(struct rvtlb_error *why);

/**
 * rvtlb_symbol() - look up a name
 * @name: of a function or, with CONFIG_KALLSYMS_ALL only, of a variable
 *
 * Context: Process context: some kernels reschedule during the search.
 * Return: Its address, or 0.
 */
unsigned long rvtlb_symbol(const char *name);

/**
 * rvtlb_symbol_at() - look up an address
 * @address: anywhere in the symbol
 * @name: receives the symbol's name
 *
 * Context: Any.
 * Return: The symbol, with a size of 0 if there is none.
 */
struct rvtlb_extent rvtlb_symbol_at(unsigned long address, char name[KSYM_SYMBOL_LEN]);

/**
 * rvtlb_function() - all of a function's code, with its ftrace site
 * @name: its name
 *
 * Context: As for rvtlb_symbol().
 * Return: The code, with a size of 0 if there is no such function.
 */
struct rvtlb_extent rvtlb_function(const char *name);

/**
 * rvtlb_function_body() - a function's own instructions
 * @function: as rvtlb_function() has found it
 *
 * Context: Any.
 * Return: What follows its ftrace site, or all of it if it has none.
 */
struct rvtlb_extent rvtlb_function_body(struct rvtlb_extent function);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* What a function of the kernel's calls, or does. */
#ifndef RVTLB_CALLS_H
#define RVTLB_CALLS_H

#include "base/symbols.h"

/**
 * rvtlb_find_callee() - find a function that another one calls
 * @caller: the code to search
 * @matches: is given the name of each function that @caller calls directly
 *
 * A compiler keeps a copy of an inline function for each source file, and all
 * have the same name. Only a call tells which one a function uses.
 *
 * Context: The module's init.
 * Return: The first that matches, with a size of 0 if none does.
 */
struct rvtlb_extent rvtlb_find_callee(struct rvtlb_extent caller,
				      bool (*matches)(const char *name));

/**
 * rvtlb_is_one_atomic_add() - whether a function has no effect but one fully ordered atomic add
 * @body: its instructions
 *
 * Context: The module's init.
 * Return: true if it also takes no branch, makes no call, and stores only to its own stack.
 */
bool rvtlb_is_one_atomic_add(struct rvtlb_extent body);

#endif

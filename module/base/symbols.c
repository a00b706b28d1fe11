// SPDX-License-Identifier: GPL-2.0-only
/*
 * The addresses of kernel symbols that are not exported.
 *
 * kallsyms_lookup_name() is one of them. It shares a source file with
 * sprint_symbol(), which is exported and names any address, so a short walk
 * from there finds it. Unlike a kprobe, that needs nothing but CONFIG_KALLSYMS.
 */

#include <linux/ftrace.h>
#include <linux/kallsyms.h>
#include <linux/string.h>

#include "base/compat.h"
#include "base/sections.h"
#include "base/symbols.h"

#define MAX_WALK	256	/* symbols, in each direction */

static unsigned long (*lookup_name)(const char *name);
static unsigned long (*ftrace_site)(unsigned long address);

struct rvtlb_extent rvtlb_symbol_at(unsigned long address, char name[KSYM_SYMBOL_LEN])
{
	unsigned long offset, size;

	sprint_symbol(name, address);
	strsep(&name, "+");
	if (!name || sscanf(name, "%lx/%lx", &offset, &size) != 2)
		return (struct rvtlb_extent) { };
	return (struct rvtlb_extent) { address - offset, size };
}

static unsigned long __init walk_to(const char *name, bool upwards)
{
	unsigned long addr = (unsigned long)sprint_symbol;
	char text[KSYM_SYMBOL_LEN];
	int i;

	for (i = 0; i < MAX_WALK; i++) {
		struct rvtlb_extent symbol = rvtlb_symbol_at(addr, text);

		if (!symbol.size)
			break;
		if (!strcmp(text, name))
			return symbol.start;
		addr = upwards ? symbol.start + symbol.size : symbol.start - 1;
	}
	return 0;
}

int __init rvtlb_symbols_init(struct rvtlb_error *why)
{
	static const char name[] = "kallsyms_lookup_name";

	/* Built in, nothing else may keep the linker from dropping it. */
	if (RVTLB_BUILT_IN)
		lookup_name = kallsyms_lookup_name;
	else
		lookup_name = (void *)(walk_to(name, false) ?: walk_to(name, true));
	if (!lookup_name)
		return rvtlb_refuse(why, -EOPNOTSUPP, "cannot find the kernel's %s()", name);

	ftrace_site = (void *)lookup_name("ftrace_location");
	if (IS_ENABLED(CONFIG_DYNAMIC_FTRACE) && !ftrace_site)
		return rvtlb_refuse(why, -EOPNOTSUPP,
				    "the kernel has no function ftrace_location()");
	return 0;
}

unsigned long rvtlb_symbol(const char *name)
{
	return lookup_name(name);
}

static unsigned long past_ftrace_site(unsigned long address)
{
	unsigned long site = ftrace_site ? ftrace_site(address) : 0;

	return site ? site + FTRACE_SITE_SIZE : address;
}

struct rvtlb_extent rvtlb_function(const char *name)
{
	char text[KSYM_SYMBOL_LEN];
	struct rvtlb_extent function = rvtlb_symbol_at(rvtlb_symbol(name), text);
	unsigned long next = function.start + function.size;

	/* To kallsyms, what ftrace keeps before the next function is part of this one. */
	if (FTRACE_PREFIX_SIZE && function.size && past_ftrace_site(next) != next)
		function.size -= FTRACE_PREFIX_SIZE;
	return function;
}

struct rvtlb_extent rvtlb_function_body(struct rvtlb_extent function)
{
	unsigned long start = function.size ? past_ftrace_site(function.start) : function.start;

	return (struct rvtlb_extent) { start, function.start + function.size - start };
}

// SPDX-License-Identifier: GPL-2.0-only

#include <stdlib.h>
#include <string.h>

#include "explain/callers.h"
#include "explain/symbols.h"
#include "lib/util.h"

/* What gives memory back in glibc's malloc, and the exports that follow its static functions. */
#define MALLOC_FUNCTIONS									\
	"malloc free realloc calloc memalign mallopt sbrk __default_morecore munmap_chunk "	\
	"systrim heap_trim shrink_heap _int_free _int_free_chunk _int_free_maybe_consolidate"

bool caller_is_known(const struct cause *caller)
{
	return caller->start && caller->evicted == 0;
}

static const char *base_name(const char *path)
{
	return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* Of the whole file. That of a C library is glibc's malloc only in part. */
static enum runtime runtime_of(const char *path, const struct symbols *symbols)
{
	const char *name = base_name(path);

	if (starts_with(name, "libjemalloc.so"))
		return JEMALLOC;
	if (!strcmp(name, "libjvm.so"))
		return JVM;
	if (!strcmp(name, "rg"))
		return RIPGREP;
	return symbols && symbols_have_function(symbols, "__libc_mallopt") ? GLIBC_MALLOC :
									     ANY_CODE;
}

static struct symbols *find_symbols(const struct cause *caller, pid_t pid)
{
	char *inside = xasprintf("/proc/%d/root%s", pid, caller->name);
	struct symbols *symbols = NULL;

	if (*caller->name == '/')
		symbols = symbols_read(caller->name, caller->inode) ?:
			  symbols_read(inside, caller->inode);
	free(inside);
	return symbols;
}

static bool is_same_file(const struct cause *a, const struct cause *b)
{
	return a->inode == b->inode && !strcmp(a->name, b->name);
}

/* @first is the first caller in its file. */
static void identify_in_file(struct causes *callers, const struct cause *first, pid_t pid)
{
	struct symbols *symbols = find_symbols(first, pid);
	enum runtime runtime = runtime_of(first->name, symbols);

	for_each_cause(caller, callers) {
		const char *function;

		if (!is_same_file(caller, first))
			continue;
		function = symbols ? symbols_function(symbols, caller->start) : NULL;
		caller->function = function ? one_line(function) : NULL;
		if (runtime != GLIBC_MALLOC ||
		    symbols_near(symbols, caller->start, MALLOC_FUNCTIONS))
			caller->runtime = runtime;
	}
	if (symbols)
		symbols_free(symbols);
}

void callers_identify(struct causes *callers, pid_t pid)
{
	for_each_cause(caller, callers) {
		const struct cause *first = callers->at;

		while (!is_same_file(first, caller))
			first++;
		if (first == caller)
			identify_in_file(callers, first, pid);
	}
}

char *describe_caller(const struct cause *caller)
{
	if (!*caller->name)
		return xasprintf("generated code at %#lx", caller->start);
	if (caller->function)
		return xasprintf("%s (%s+%#lx)", caller->function, caller->name, caller->start);
	return xasprintf("%s+%#lx", caller->name, caller->start);
}

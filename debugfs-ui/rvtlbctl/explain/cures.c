// SPDX-License-Identifier: GPL-2.0-only
/* Each cure has a test of its name, in which following it helps: see tests/host/cures.sh. */

#include <string.h>

#include "explain/callers.h"
#include "explain/cures.h"
#include "lib/util.h"

#define A_FILE		(1U << RVTLB_MAPPING_FILE)
#define NO_FILE		(1U << RVTLB_MAPPING_ANONYMOUS | 1U << RVTLB_MAPPING_HEAP)

static const struct cure {
	const char *name, *words, *effect;
	enum runtime runtime;	/* of the caller */
	enum runtime allocator;	/* of the program, whoever the caller is */
	enum rvtlb_origin origin;
	enum rvtlb_detail detail;
	unsigned int mappings;
	const char *suffix;	/* of the top mapping's name */
} cures[] = {
	{
		.name = "glibc_keeps_memory",
		.words =
		"set GLIBC_TUNABLES=glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=1073741824",
		.effect = "malloc keeps up to 1 GiB of freed memory",
		.runtime = GLIBC_MALLOC, .origin = RVTLB_ORIGIN_UNMAP, .mappings = NO_FILE,
	}, {
		.name = "jemalloc_keeps_memory",
		.words = "set MALLOC_CONF=dirty_decay_ms:-1",
		.effect = "jemalloc keeps all freed memory",
		.runtime = JEMALLOC, .origin = RVTLB_ORIGIN_UNMAP, .mappings = NO_FILE,
	}, {
		.name = "jemalloc_writes_first",
		.words = "set MALLOC_CONF=zero:true",
		.effect = "jemalloc writes to new memory before the program reads it",
		.allocator = JEMALLOC, .origin = RVTLB_ORIGIN_COPY_ON_WRITE,
		.detail = RVTLB_DETAIL_ZERO_PAGE, .mappings = NO_FILE,
	}, {
		.name = "jvm_leaves_its_archive",
		.words = "add -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0",
		.effect = "the JVM does not relocate its archive of classes",
		.runtime = JVM, .origin = RVTLB_ORIGIN_COPY_ON_WRITE,
		.detail = RVTLB_DETAIL_FILE_PAGE, .mappings = A_FILE, .suffix = ".jsa",
	}, {
		.name = "ripgrep_reads",
		.words = "add --no-mmap",
		.effect = "rg reads its files",
		.runtime = RIPGREP, .origin = RVTLB_ORIGIN_UNMAP, .mappings = A_FILE,
	},
};

static bool ends_with(const char *text, const char *suffix)
{
	return strlen(text) >= strlen(suffix) &&
	       !strcmp(text + strlen(text) - strlen(suffix), suffix);
}

static double covered_by(const struct cure *cure, const struct causes *callers)
{
	double sum = 0;

	for_each_cause(caller, callers)
		if ((cure->runtime == ANY_CODE || cure->runtime == caller->runtime) &&
		    cure->origin == caller->origin && cure->detail == caller->detail &&
		    cure->mappings & 1U << caller->mapping)
			sum += interrupts(caller);
	return sum;
}

static bool has_caller_in(const struct causes *callers, enum runtime runtime)
{
	for_each_cause(caller, callers)
		if (caller->runtime == runtime)
			return true;
	return false;
}

char *find_cure(const struct causes *callers, const struct causes *mappings, bool is_one_program)
{
	const char *top = mappings->count ? mappings->at->name : "";
	double most = interrupts(&callers->total) / 4;
	const struct cure *best = NULL;

	for (const struct cure *cure = cures; cure < cures + ARRAY_SIZE(cures); cure++) {
		double covered = covered_by(cure, callers);

		if (cure->allocator && !(is_one_program && has_caller_in(callers, cure->allocator)))
			continue;
		if (covered > most && ends_with(top, cure->suffix ?: "")) {
			most = covered;
			best = cure;
		}
	}
	return best ? xasprintf("To have fewer, %s so that %s.", best->words, best->effect) : NULL;
}

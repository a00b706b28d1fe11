// SPDX-License-Identifier: GPL-2.0-only
/* Each cure has a test of its name, in which following it helps: see tests/host/cures.sh. */

#include <string.h>

#include "explain/callers.h"
#include "explain/cures.h"
#include "lib/util.h"

#define ANY_MAPPING	(~0U)
#define A_FILE		(1U << RVTLB_MAPPING_FILE)
#define NO_FILE		(1U << RVTLB_MAPPING_ANONYMOUS | 1U << RVTLB_MAPPING_HEAP)

#define CURE(name, runtime, origin, detail, mappings, suffix, words)			\
	{ runtime, RVTLB_ORIGIN_##origin, RVTLB_DETAIL_##detail, mappings, suffix, words }

/* Of two that cover as much, the first is given. */
static const struct cure {
	enum runtime runtime;
	enum rvtlb_origin origin;
	enum rvtlb_detail detail;
	unsigned int mappings;
	const char *suffix;	/* of the top mapping's name */
	const char *words;
} cures[] = {
	CURE(glibc, GLIBC_MALLOC, UNMAP, NONE, NO_FILE, "",
	     "glibc's malloc keeps up to 1 GiB of freed memory if you set "
	     "GLIBC_TUNABLES=glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=1073741824"),
	CURE(jemalloc, JEMALLOC, UNMAP, NONE, NO_FILE, "",
	     "jemalloc keeps freed memory if you set MALLOC_CONF=dirty_decay_ms:-1"),
	CURE(jvm, JVM, COPY_ON_WRITE, FILE_PAGE, A_FILE, ".jsa",
	     "the JVM leaves its archive of classes in place if you add "
	     "-XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0"),
	CURE(ripgrep, RIPGREP, UNMAP, NONE, A_FILE, "", "rg reads its files if you add --no-mmap"),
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

const char *find_cure(const struct causes *callers, const struct causes *mappings)
{
	double most = interrupts(&callers->total) / 4;
	const char *words = NULL, *top = mappings->count ? mappings->at->name : "";

	for (const struct cure *cure = cures; cure < cures + ARRAY_SIZE(cures); cure++) {
		double covered = covered_by(cure, callers);

		if (covered > most && ends_with(top, cure->suffix)) {
			most = covered;
			words = cure->words;
		}
	}
	return words;
}

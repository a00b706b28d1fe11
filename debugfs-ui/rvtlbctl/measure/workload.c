// SPDX-License-Identifier: GPL-2.0-only

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "lib/pairs.h"
#include "lib/util.h"
#include "measure/workload.h"
#include "sys/cpus.h"
#include "sys/thp.h"

#define MAX_PAGES	(1L << 24)
#define MAX_THREADS	1024
#define MAX_PROCESSES	4096
#define PROCESS_PAGES	32	/* about what one takes for its tables, stacks and pipe */

static const char * const sibling_words[] = { "none", "asleep", "busy" };

static enum siblings parse_siblings(const char *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(sibling_words); i++)
		if (!strcmp(text, sibling_words[i]))
			return i;
	die_usage("no such siblings: \"%s\"; choose from none asleep busy", text);
}

/* "512k", "1mib", "off". The text is in lower case. */
static long parse_folio(const char *text)
{
	char *unit;
	long bytes = strtol(text, &unit, 10);

	if (!strcmp(text, "off"))
		return 0;
	if (bytes > 0 && bytes <= 2048 && has_word("k kb kib m mb mib", unit))
		bytes <<= *unit == 'k' ? 10 : 20;
	else if (*unit)
		bytes = 0;

	if (bytes < 4096 || bytes > 2L << 20 || bytes & (bytes - 1))
		die_usage("folio takes a power of two from 4k to 2m, not \"%s\"", text);
	return bytes == 4096 ? 0 : bytes;
}

static const struct workload_type *find_type(const char *name)
{
	for (const struct workload_type *type = workload_types; type->name; type++)
		if (!strcasecmp(name, type->name))
			return type;
	die_usage("no such workload: \"%s\"; rvtlbctl --help lists them", name);
}

static void set_key(struct workload *workload, const struct pair *key)
{
	if (!strcmp(key->name, "pages"))
		workload->pages = parse_number("pages", key->value, 1, MAX_PAGES);
	else if (!strcmp(key->name, "threads"))
		workload->threads = parse_number("threads", key->value, 1, MAX_THREADS);
	else if (!strcmp(key->name, "processes"))
		workload->processes = parse_number("processes", key->value, 1, MAX_PROCESSES);
	else if (!strcmp(key->name, "siblings"))
		workload->siblings = parse_siblings(key->value);
	else if (!strcmp(key->name, "folio"))
		workload->folio = parse_folio(key->value);
	else if (!strcmp(key->name, "working_set"))
		workload->working_set = parse_number("working_set", key->value, 0, MAX_PAGES);
	else
		die_usage("no such workload key: \"%s\"; choose from %s", key->name,
			  "pages threads processes siblings folio working_set");
}

static void check_keys(const struct workload *workload)
{
	if (workload->siblings == SIBLINGS_NONE && workload->threads > 1)
		die_usage("%s: threads=%ld needs siblings=asleep or siblings=busy",
			  workload->name, workload->threads);
	if (workload->type->has_readers &&
	    (workload->siblings != SIBLINGS_BUSY || workload->threads == 1 ||
	     !workload->working_set))
		die_usage("%s: its figure is the rate of busy siblings that read a working set",
			  workload->name);
	if (workload->type->has_own_sibling && workload->siblings != SIBLINGS_NONE)
		die_usage("%s: it uses two harts in its own way, and takes no siblings",
			  workload->name);
	if (workload->processes && !workload->type->processes)
		die_usage("%s: processes is only for crowd", workload->name);
	if (workload->processes && !workload->working_set)
		die_usage("%s: its bystander needs a working set", workload->name);
	if (workload->folio && workload->type->shared)
		die_usage("%s: folio is only for workloads with private memory", workload->name);
	if (workload->folio > workload->pages * sysconf(_SC_PAGESIZE))
		die_usage("%s: a folio does not fit: raise pages=, or lower folio=",
			  workload->name);
}

struct workload workload_parse(const char *text)
{
	char *copy = xstrdup(text), *rest = copy;
	const struct workload_type *type = find_type(trim(strsep(&rest, ":")));
	struct workload workload = {
		.name = xstrdup(type->name),
		.unit = type->has_readers ? "reads/s" : "ops/s",
		.higher_is_better = true,
		.type = type,
		.pages = type->pages,
		.working_set = type->working_set,
		.processes = type->processes,
		.folio = type->folio,
		.siblings = type->siblings,
	};
	struct pairs keys = { };

	pairs_parse(&keys, rest ?: "", NULL);
	for_each_pair(key, &keys) {
		append(&workload.name, "%c%s=%s", key == keys.at ? ':' : ',', key->name,
		       key->value);
		set_key(&workload, key);
	}

	check_keys(&workload);
	if (!workload.threads)
		workload.threads = workload.siblings == SIBLINGS_NONE ? 1 : cpus_count();

	pairs_free(&keys);
	free(copy);
	return workload;
}

char *workload_unsupported(const struct workload *workload)
{
	size_t page_size = sysconf(_SC_PAGESIZE), bytes = workload->pages * page_size;
	size_t in_sets = workload->working_set * workload->threads * page_size;
	size_t in_crowd = workload->processes * (bytes + PROCESS_PAGES * page_size);
	const char *name = workload->name, *lack;
	struct sysinfo machine = { };

	if (workload->command)
		return NULL;

	sysinfo(&machine);
#ifndef __riscv
	if (workload->type->makes_code)
		return xasprintf("%s needs a RISC-V machine", name);
#endif
	if (workload->type->needs_swap && machine.freeswap * machine.mem_unit < bytes)
		return xasprintf("%s needs %zu KiB of free swap: %s", name, bytes / 1024,
				 "add some with swapon (zram will do)");
	if (machine.totalram * machine.mem_unit / 2 < bytes + in_sets + in_crowd)
		return xasprintf("%s would take over half of the memory: %s", name,
				 in_crowd ? "lower processes=, pages= or working_set=" :
					    "lower pages= or working_set=");
	if (workload->threads > cpus_count())
		return xasprintf("%s needs %ld harts and may use %d: %s", name, workload->threads,
				 cpus_count(), "lower threads=, or bring more online");
	if (workload->type->has_readers && workload->threads == 1)
		return xasprintf("%s needs a second hart: bring one online, or use refill", name);
	if (workload->type->has_own_sibling && cpus_count() == 1)
		return xasprintf("%s needs a second hart: bring one online, or use switch", name);
	if (workload->folio && !thp_exists(workload->folio))
		return xasprintf("%s needs THP of %ld KiB: %s", name, workload->folio / 1024,
				 "use Linux 6.8 with CONFIG_TRANSPARENT_HUGEPAGE, or folio=4k");
	lack = workload->type->lacks ? workload->type->lacks() : NULL;
	return lack ? xasprintf("%s needs %s", name, lack) : NULL;
}

struct arena workload_arena(const struct workload *workload)
{
	struct arena arena = arena_make(workload->pages, workload->folio,
					workload->type->shared ? MAP_SHARED : MAP_PRIVATE);

	arena.processes = workload->processes;
	arena.working_set = workload->working_set;
	if (workload->type->prepare)
		workload->type->prepare(&arena);
	return arena;
}

void workload_help(FILE *out)
{
	for (const struct workload_type *type = workload_types; type->name; type++) {
		fprintf(out, "  %-14s %s\n  %-14s (pages=%ld,siblings=%s", type->name,
			type->operation, "", type->pages, sibling_words[type->siblings]);
		if (type->folio)
			fprintf(out, ",folio=%ldk", type->folio / 1024);
		if (type->processes)
			fprintf(out, ",processes=%ld", type->processes);
		if (type->working_set)
			fprintf(out, ",working_set=%ld", type->working_set);
		fputs(")\n", out);
	}
}

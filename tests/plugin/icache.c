// SPDX-License-Identifier: GPL-2.0-only

#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "icache.h"
#include "report.h"

struct line {
	const void *code;
	uint64_t generation;
	uint32_t bits;
};

/* A hash table that grows, since a line that was evicted would hide a missing fence.i. */
static struct __attribute__((aligned(64))) icache {
	uint64_t generation;	/* of the lines that still hold */
	size_t size, used;
	struct line *lines;
} icaches[MAX_HARTS];

static bool holds(const struct icache *icache, const struct line *line)
{
	return line->code && line->generation == icache->generation;
}

/* Returns the line for that code, or a free one. */
static struct line *find(const struct icache *icache, const void *code)
{
	size_t i = (uintptr_t)code * 0x9e3779b97f4a7c15 >> 32 & (icache->size - 1);

	while (holds(icache, &icache->lines[i]) && icache->lines[i].code != code)
		i = (i + 1) & (icache->size - 1);
	return &icache->lines[i];
}

static void grow(struct icache *icache)
{
	const struct icache old = *icache;

	icache->size = old.size ? 2 * old.size : 1024;
	icache->lines = calloc(icache->size, sizeof(*icache->lines));
	if (!icache->lines)
		err(EXIT_FAILURE, "the judge's instruction cache");
	for (size_t i = 0; i < old.size; i++)
		if (holds(&old, &old.lines[i]))
			*find(icache, old.lines[i].code) = old.lines[i];
	free(old.lines);
}

void icache_fetch(struct hart *hart, const void *code, uint64_t pc)
{
	struct icache *icache = &icaches[hart->id];
	struct line *line;
	uint32_t bits;

	if (pc % PAGE_SIZE > PAGE_SIZE - sizeof(bits))
		return;
	memcpy(&bits, code, sizeof(bits));
	if (2 * icache->used >= icache->size)
		grow(icache);

	line = find(icache, code);
	if (!holds(icache, line))
		icache->used++;
	else if (line->bits != bits)
		report_code(hart, pc, line->bits, bits);
	*line = (struct line) { code, icache->generation, bits };
}

void icache_fence(struct hart *hart)
{
	icaches[hart->id].generation++;
	icaches[hart->id].used = 0;
}

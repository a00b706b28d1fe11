// SPDX-License-Identifier: GPL-2.0-only

#include <string.h>

#include "icache.h"
#include "report.h"

#define NR_LINES	4093	/* a prime, so that the same offset in each page has its own */

static struct __attribute__((aligned(64))) icache {
	uint64_t generation;	/* of the lines that still hold */
	struct line {
		const void *code;
		uint64_t generation;
		uint32_t bits;
	} lines[NR_LINES];
} icaches[MAX_HARTS];

void icache_fetch(struct hart *hart, const void *code, uint64_t pc)
{
	struct icache *icache = &icaches[hart->id];
	struct line *line = &icache->lines[(uintptr_t)code / 2 % NR_LINES];
	uint32_t bits;

	if (pc % PAGE_SIZE > PAGE_SIZE - sizeof(bits))
		return;
	memcpy(&bits, code, sizeof(bits));
	if (line->code == code && line->generation == icache->generation && line->bits != bits)
		report_code(hart, pc, line->bits, bits);
	*line = (struct line) { code, icache->generation, bits };
}

void icache_fence(struct hart *hart)
{
	icaches[hart->id].generation++;
}

// SPDX-License-Identifier: GPL-2.0-only
/* Random numbers that depend on nothing but the seed. */

#include <stdlib.h>
#include <string.h>

#include "data.h"

static __thread unsigned short state[3];

void reseed(uint64_t seed)
{
	/* Seeds that lie close together would start alike. */
	seed = seed * 0x9e3779b97f4a7c15 >> 16;
	memcpy(state, &seed, sizeof(state));
}

uint64_t random_bits(void)
{
	uint64_t high = nrand48(state);

	return high << 31 | nrand48(state);
}

long below(long limit)
{
	return nrand48(state) * limit >> 31;
}

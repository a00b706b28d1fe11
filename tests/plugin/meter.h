/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The meter: for each hart one set-associative TLB, which holds leaves of any size
 * for instructions and data alike, and evicts the least recently used.
 */
#ifndef PLUGIN_METER_H
#define PLUGIN_METER_H

#include "hart.h"
#include "rules.h"

#define MAX_METERED	8192

void meter_init(unsigned int entries, unsigned int ways);
void meter_access(struct hart *hart, uint64_t addr, bool user);
void meter_fence(struct hart *hart, const struct fence *fence);

#endif

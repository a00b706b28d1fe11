/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The judge's instruction cache: a hart keeps the first instruction of each block
 * of user code that it runs, by physical address, until it executes fence.i.
 */
#ifndef PLUGIN_ICACHE_H
#define PLUGIN_ICACHE_H

#include "hart.h"

/* @code is where the block at @pc lies in QEMU's own memory. */
void icache_fetch(struct hart *hart, const void *code, uint64_t pc);

void icache_fence(struct hart *hart);

#endif

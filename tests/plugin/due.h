/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * When a flush is due. The specification lets a hart use an old entry until it
 * fences, and cannot say by when the kernel needs that. A kernel may gather changes,
 * sleep and migrate before it flushes, but it is done once the thread that changed
 * the PTE is back in user mode. A kernel thread such as kswapd never is. So a leaf's
 * flush is also due once that thread overwrites the page which it mapped, as it does
 * to free the page under init_on_free=1. Until then the flush is in flight.
 *
 * Whoever is still flushing, an old leaf may not be used once another frame is mapped
 * at its address. The one exception is a page that the program is itself discarding
 * with MADV_DONTNEED: Linux lets other threads refill it before that call has flushed.
 *
 * This is all that the plugin knows of Linux: a thread is its tp in the kernel, that
 * value is in sscratch while it is in user mode, and how it calls madvise().
 */
#ifndef PLUGIN_DUE_H
#define PLUGIN_DUE_H

#include "hart.h"

/* A store to a page table. */
struct change {
	uint64_t time;		/* counts changes from 1 */
	uint64_t thread, pc;
	unsigned int hart;
	bool discards;		/* the thread is in MADV_DONTNEED */
};

/* The instruction at @offset, in the page that @hart is executing, has made one. */
struct change change_made(struct hart *hart, unsigned int offset);

uint64_t last_change(void);

/* @hart has trapped for a system call, and has run no instruction of the kernel yet. */
void system_call_begins(struct hart *hart);

/* @hart has entered user mode. */
void changes_fall_due(struct hart *hart);

/* In the kernel, @hart has stored to the first word of the page at @frame. */
void frame_is_overwritten(struct hart *hart, uint64_t frame);

/* @frame is the first page that the old entry leads to. */
bool change_is_due(const struct change *change, uint64_t frame);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The judge: a TLB that keeps each entry until a fence covers it, and reports the
 * use of one whose flush was due. Each call is about the calling thread's hart.
 */
#ifndef PLUGIN_JUDGE_H
#define PLUGIN_JUDGE_H

#include "hart.h"
#include "walk.h"

/* @offset is that of the instruction in its page. */
void judge_access(struct hart *hart, uint64_t addr, enum access access, bool user,
		  unsigned int offset);

/* After a store of the kernel's that is wide enough for a PTE. */
void judge_wide_store(struct hart *hart, uint64_t addr, unsigned int offset);

/* QEMU's own TLB had nothing for this access. A board's might have. */
void judge_fault(struct hart *hart, uint64_t addr, enum access access, bool user, uint64_t pc);

/* Until now it has been in user mode, or waiting for an interrupt, and free to walk. */
void judge_tables(struct hart *hart, uint64_t pc);

void judge_satp(struct hart *hart);
void judge_sfence(struct hart *hart, const struct fence *fence);
void judge_sinval(struct hart *hart, const struct fence *fence);
void judge_open_bracket(struct hart *hart);
void judge_close_bracket(struct hart *hart);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A module is mapped with small pages, and each that we touch takes a TLB entry. So what
 * a flush or a context switch uses is kept together. riscv has no section for __read_mostly.
 */
#ifndef RVTLB_SECTIONS_H
#define RVTLB_SECTIONS_H

#include <linux/compiler.h>

#define __hot_data	__section(".data..hot")

/* Each should fit a page: one is for context switches and deferral, the other for flushes. */
#define __hot_text	__section(".text.hot")
#define __flush_text	__section(".text.flush")

#endif

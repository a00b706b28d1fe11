/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A module is mapped with small pages, and each that we touch takes a TLB entry. So what
 * a flush or a context switch uses is kept together. riscv has no section for __read_mostly.
 */
#ifndef RVTLB_SECTIONS_H
#define RVTLB_SECTIONS_H

#include <linux/compiler.h>

#define __hot_data	__section(".data..hot")

/* Each is meant to fit a page: what a switch or a hart that is spared needs, and a flush. */
#define __hot_text	__section(".text.hot")
#define __flush_text	__section(".text.flush")

#endif

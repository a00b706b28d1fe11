/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef RVTLB_SECTIONS_H
#define RVTLB_SECTIONS_H

#include <linux/compiler.h>

/*
 * For what a context switch reads. A module is mapped with small pages, and each
 * that we touch takes a TLB entry. riscv has no section for __read_mostly.
 */
#define __switch_data	__section(".data..switch")

#endif

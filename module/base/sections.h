/* SPDX-License-Identifier: GPL-2.0-only */
/* Where rvtlb's own text and data lie, in a module or in the kernel's image. */
#ifndef RVTLB_SECTIONS_H
#define RVTLB_SECTIONS_H

/*
 * A module is mapped with small pages, and each that we touch takes a TLB entry. So what
 * a flush or a context switch uses is kept together. riscv has no section for __read_mostly.
 * Each text should fit a page: one is for context switches and deferral, the other for flushes.
 * The kernel's image has huge pages, and its linker script knows only the usual sections.
 */
#ifdef MODULE
#define RVTLB_BUILT_IN	false
#define HOT_TEXT	".text.hot"
#define FLUSH_TEXT	".text.flush"
#define HOT_DATA	".data..hot"
#else
#define RVTLB_BUILT_IN	true
#define HOT_TEXT	".text"
#define FLUSH_TEXT	".text"
#define HOT_DATA	".data"
#endif

#ifndef __ASSEMBLY__
#include <linux/compiler.h>
#include <linux/types.h>

#define __hot_data	__section(HOT_DATA)
#define __hot_text	__section(HOT_TEXT)
#define __flush_text	__section(FLUSH_TEXT)

/* Built in, the first and the last file to be linked mark the ends of our code. */
extern const char rvtlb_text_start[], rvtlb_text_end[];
extern const char rvtlb_unlikely_start[], rvtlb_unlikely_end[];

/**
 * rvtlb_is_own_text() - whether an address may be in rvtlb's code
 * @address: any word
 *
 * Context: Any.
 * Return: true for all of that code but its init, and for nothing of the kernel's.
 */
bool rvtlb_is_own_text(unsigned long address);

/**
 * rvtlb_image_pfn() - the frame of some text or static data
 * @address: in the kernel's image, or in rvtlb
 *
 * Context: Any.
 * Return: The frame's number.
 */
unsigned long rvtlb_image_pfn(unsigned long address);
#endif

#endif

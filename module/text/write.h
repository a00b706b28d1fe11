/* SPDX-License-Identifier: GPL-2.0-only */
/* Writing the kernel's text, and the module's. */
#ifndef RVTLB_WRITE_H
#define RVTLB_WRITE_H

#include <linux/types.h>

/**
 * struct rvtlb_write - some instructions, and where they go
 * @address: in text
 * @insns: the instructions
 * @size: in bytes, at most a page
 * @alias: for write.c
 */
struct rvtlb_write {
	unsigned long address;
	const void *insns;
	size_t size;
	void *alias;
};

int rvtlb_write_unused_text(struct rvtlb_write *write);
int rvtlb_write_live_text(struct rvtlb_write *writes, unsigned int count);

#endif

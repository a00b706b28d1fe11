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

/**
 * rvtlb_write_unused_text() - write instructions that nothing leads to yet
 * @write: which, and where
 *
 * Context: It sleeps.
 * Return: 0, and every hart will fetch them; or -ENOMEM.
 */
int rvtlb_write_unused_text(struct rvtlb_write *write);

/**
 * rvtlb_write_live_text() - replace instructions that may be running
 * @writes: which, and where; only the first instruction of each may be jumped to
 * @count: of @writes
 *
 * All are written at one moment, at which no task is in the middle of any.
 *
 * Context: It sleeps, takes the hotplug lock and stops the machine.
 * Return: 0; or with nothing written -ENOMEM, or -EBUSY if a task stays in the way.
 */
int rvtlb_write_live_text(struct rvtlb_write *writes, unsigned int count);

#endif

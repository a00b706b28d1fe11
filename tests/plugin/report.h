/* SPDX-License-Identifier: GPL-2.0-only */
/* What the judge has found, as text. A report waits until the guest takes it, or QEMU exits. */
#ifndef PLUGIN_REPORT_H
#define PLUGIN_REPORT_H

#include "entries.h"

/* For the reports of this hart to end with. */
void note_fence(struct hart *hart, const char *instruction, const struct fence *fence, uint64_t pc);

/*
 * @what is an access to @addr, or says what a hart could have done. Unless the flush is
 * @overdue, the only fault is that another frame has been mapped there.
 */
void report_entry(struct hart *hart, const char *what, uint64_t addr, uint64_t pc,
		  const struct entry *entry, bool overdue);
void report_reserved_bits(struct hart *hart, uint64_t operand, uint64_t pc);
void report_code(struct hart *hart, uint64_t pc, uint32_t cached, uint32_t in_memory);

/* The oldest that is unread, or "". */
void report_take(char text[REPORT_SIZE]);

/*
 * To standard error: those that are unread, and a line of totals. Returns
 * whether the run has passed: something was judged, and no report is unread.
 */
bool report_the_rest(void);

#endif

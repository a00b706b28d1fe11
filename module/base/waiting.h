/* SPDX-License-Identifier: GPL-2.0-only */
/* What a change of the settings is waiting for, so that "info" can say. These sleep. */
#ifndef RVTLB_WAITING_H
#define RVTLB_WAITING_H

#include "base/error.h"

/* Say what is waited for, in words that follow "waiting for"; and that the wait is over. */
void __printf(1, 2) rvtlb_wait_begin(const char *fmt, ...);
void rvtlb_wait_end(void);

/* Those words, or "nothing". */
void rvtlb_wait_read(struct rvtlb_error *what);

#endif

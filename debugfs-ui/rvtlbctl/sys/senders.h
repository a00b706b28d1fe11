/* SPDX-License-Identifier: GPL-2.0-only */
/* The tasks that make most remote flushes, by the module's tracepoint. */
#ifndef RVTLBCTL_SENDERS_H
#define RVTLBCTL_SENDERS_H

#include <stdbool.h>

#define MAX_SENDERS	5

struct sender {
	char name[16];
	long pid;
	double share;	/* in percent */
};

bool senders_watch(void);
int senders_take(struct sender top[MAX_SENDERS]);

#endif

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

/* Start to trace, until the program ends. Returns false if that cannot be done. */
bool senders_watch(void);

/* The busiest since the last call. Returns how many there are. */
int senders_take(struct sender top[MAX_SENDERS]);

#endif

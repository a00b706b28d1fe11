// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: spinner FILE [TASK]
 *
 * Become a SCHED_FIFO task, create FILE, and never yield. Only TASK gets a higher priority.
 */

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <string.h>

#include "lib/util.h"

int main(int argc, char **argv)
{
	if (argc != 2 && argc != 3)
		die_usage("usage: spinner FILE [TASK]");
	if (argc == 3 && sched_setscheduler((pid_t)parse_number("TASK", argv[2], 1, INT_MAX),
					    SCHED_FIFO, &(struct sched_param) { 99 }))
		die("%s: %s", argv[2], strerror(errno));
	if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param) { 50 }) ||
	    creat(argv[1], 0600) < 0)
		die("%s", strerror(errno));
	for (;;)
		;
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: spinner FILE
 *
 * Become a SCHED_FIFO task, create FILE, and never yield.
 */

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>

#include "lib/util.h"

int main(int argc, char **argv)
{
	if (argc != 2)
		die_usage("usage: spinner FILE");
	if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param) { 50 }) ||
	    creat(argv[1], 0600) < 0)
		die("%s", strerror(errno));
	for (;;)
		;
}

// SPDX-License-Identifier: GPL-2.0-only
/* The time, in seconds. */

#include <errno.h>
#include <math.h>
#include <time.h>
#include <unistd.h>

#include "lib/util.h"

double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void pause_for(double seconds)
{
	struct timespec left = { (time_t)seconds, (long)(fmod(seconds, 1) * 1e9) };

	while (nanosleep(&left, &left) && errno == EINTR)
		;
}

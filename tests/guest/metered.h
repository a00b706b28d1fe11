/* SPDX-License-Identifier: GPL-2.0-only */
/* For the guest's programs that read the meter. */
#ifndef GUEST_METERED_H
#define GUEST_METERED_H

#include <stdlib.h>

#include "lib/util.h"
#include "plugin/marks.h"

#define SAMPLES	301	/* of which median() is taken */

#define METERED(X) X(misses) X(user_misses) X(fences) X(interrupts) X(instructions) X(in_firmware)

static inline void read_meter(struct answer *answer)
{
	set_mark(MARK_COUNTS, answer);
	if (!answer->entries)
		die("this machine has no meter; boot with MACHINE=meter-small or meter-large");
}

static inline int by_value(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static inline int median(int *values)
{
	qsort(values, SAMPLES, sizeof(*values), by_value);
	return values[SAMPLES / 2];
}

#endif

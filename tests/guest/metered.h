/* SPDX-License-Identifier: GPL-2.0-only */
/* For the guest's programs that read the meter. */
#ifndef GUEST_METERED_H
#define GUEST_METERED_H

#include "lib/util.h"
#include "plugin/marks.h"

#define METERED(X) X(misses) X(user_misses) X(fences) X(interrupts) X(instructions)

static inline void read_meter(struct answer *answer)
{
	set_mark(MARK_COUNTS, answer);
	if (!answer->entries)
		die("this machine has no meter; boot with MACHINE=meter-small or meter-large");
}

#endif

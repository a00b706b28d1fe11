/* SPDX-License-Identifier: GPL-2.0-only */
/* For the guest's programs: the files of the two modules. */
#ifndef GUEST_TELL_H
#define GUEST_TELL_H

#include <string.h>

#include "lib/util.h"

#define HELPER	"/sys/kernel/debug/rvtlb_helper"
#define RVTLB	"/sys/kernel/debug/rvtlb/"

static inline void tell(const char *path, const char *text)
{
	int err = write_file(path, text);

	if (err)
		die("%s: %s", text, strerror(err));
}

#endif

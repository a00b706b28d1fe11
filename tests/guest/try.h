/* SPDX-License-Identifier: GPL-2.0-only */
/* For the guest's programs: an access that may fault. */
#ifndef GUEST_TRY_H
#define GUEST_TRY_H

#include <setjmp.h>
#include <signal.h>

#include "lib/util.h"

static __thread sigjmp_buf after_fault;

static void on_fault(int signal)
{
	siglongjmp(after_fault, signal);
}

static inline void survive_faults(void)
{
	struct sigaction action = { .sa_handler = on_fault, .sa_flags = SA_NODEFER };

	sigaction(SIGSEGV, &action, NULL);
}

static void try_access(char *address, bool write)
{
	if (sigsetjmp(after_fault, false))
		return;
	if (write)
		WRITE_ONCE(*address, 1);
	else
		(void)READ_ONCE(*address);
}

#endif

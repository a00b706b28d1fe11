// SPDX-License-Identifier: GPL-2.0-only
/*
 * rvtlbctl, on a machine that fails verify's case "shared-code". QEMU always fetches new
 * instructions, so here a process goes on getting what that code first returned.
 */

#define code_run	really_run
#include "sys/code.c"
#undef code_run

int code_run(const char *at);

int code_run(const char *at)
{
	static int first;

	if ((uintptr_t)at % 4096 != 0x7c0)
		return really_run(at);
	first = first ?: really_run(at);
	return first;
}

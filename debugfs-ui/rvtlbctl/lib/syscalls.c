// SPDX-License-Identifier: GPL-2.0-only
/* The generic header calls a macro of ours for each system call, with the kernel's function. */

#include <string.h>

#include "lib/syscalls.h"
#include "lib/util.h"

#define __ARCH_WANT_NEW_STAT
#define __ARCH_WANT_SET_GET_RLIMIT
#define __ARCH_WANT_SYS_CLONE3
#define __ARCH_WANT_MEMFD_SECRET
#define __SYSCALL(number, function)	\
	[number] = #function,

static const char * const functions[] = {
#include <asm-generic/unistd.h>
	[258] = "sys_riscv_hwprobe",
	[259] = "sys_riscv_flush_icache",
};

/* Those that the manual calls otherwise. */
static const char * const renamed[] = {
	[__NR_umount2] = "umount2", [__NR_sendfile] = "sendfile", [__NR_fstat] = "fstat",
	[__NR_uname] = "uname", [__NR_fadvise64] = "fadvise64",
};

char *syscall_name(long number)
{
	if ((size_t)number < ARRAY_SIZE(renamed) && renamed[number])
		return xstrdup(renamed[number]);
	if ((size_t)number < ARRAY_SIZE(functions) && functions[number])
		return xstrdup(functions[number] + strlen("sys_"));
	return xasprintf("syscall_%ld", number);
}

/* SPDX-License-Identifier: GPL-2.0-only */
/* The names of riscv64's system calls. */
#ifndef RVTLBCTL_SYSCALLS_H
#define RVTLBCTL_SYSCALLS_H

/* For the caller to free. One that is newer than our headers is "syscall_NUMBER". */
char *syscall_name(long number);

#endif

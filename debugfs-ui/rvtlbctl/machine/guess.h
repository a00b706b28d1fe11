/* SPDX-License-Identifier: GPL-2.0-only */
/* The facts that the module's rules go by, as far as user space can see them. */
#ifndef RVTLBCTL_GUESS_H
#define RVTLBCTL_GUESS_H

#include <rvtlb/machine.h>

/*
 * It fills in what rvtlb/rules.h reads, with or without the module. To learn the
 * kernel's transport it may make some flushes in a child process, if this @is_riscv.
 */
struct rvtlb_machine machine_guess(bool is_riscv);

#endif

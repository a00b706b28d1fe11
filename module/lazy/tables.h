/* SPDX-License-Identifier: GPL-2.0-only */
/* The tables of a parked hart. */
#ifndef RVTLB_TABLES_H
#define RVTLB_TABLES_H

/* They map the kernel alone, under ASID 0, which the kernel gives to no address space. */
extern unsigned long rvtlb_kernel_satp;

/* Make them, in the module's init; and say whether a later stack could be missing from them. */
void rvtlb_tables_init(void);
bool rvtlb_stacks_need_faults(void);

#endif

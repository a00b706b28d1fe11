/* SPDX-License-Identifier: GPL-2.0-only */
/* The tables of a parked hart. */
#ifndef RVTLB_TABLES_H
#define RVTLB_TABLES_H

/* They map the kernel alone, under ASID 0, which the kernel gives to no address space. */
extern unsigned long rvtlb_kernel_satp;

/**
 * rvtlb_tables_init() - make them
 *
 * Context: The module's init.
 */
void rvtlb_tables_init(void);

#endif

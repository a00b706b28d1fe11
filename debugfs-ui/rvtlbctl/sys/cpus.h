/* SPDX-License-Identifier: GPL-2.0-only */
/* The CPUs that this program was given at its start. */
#ifndef RVTLBCTL_CPUS_H
#define RVTLBCTL_CPUS_H

int cpus_count(void);
void cpus_pin(int nth);
void cpus_unpin(void);

#endif

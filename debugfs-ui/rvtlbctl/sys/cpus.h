/* SPDX-License-Identifier: GPL-2.0-only */
/* The CPUs that this program was given at its start. */
#ifndef RVTLBCTL_CPUS_H
#define RVTLBCTL_CPUS_H

/* How many there are. */
int cpus_count(void);

/* Move the calling thread to the @nth of them, counting from 0 and wrapping round. */
void cpus_pin(int nth);

/* Let the calling thread run on all of them again. */
void cpus_unpin(void);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The CPUs that this program may use: those that it was given at its start, and
 * the isolated ones too if nothing but their isolation kept it from them.
 */
#ifndef RVTLBCTL_CPUS_H
#define RVTLBCTL_CPUS_H

/* How many there are. */
int cpus_count(void);

/* The number of the @nth of them, counting from 0 and wrapping round. */
int cpus_nth(int nth);

/* Move the calling thread to that CPU. */
void cpus_pin(int nth);

/* Let the calling thread run where it could at the start, as the user's command expects. */
void cpus_unpin(void);

/* How many the machine has online, and how many it can have, whichever of them we may use. */
int cpus_online(void);
int cpus_possible(void);

#endif

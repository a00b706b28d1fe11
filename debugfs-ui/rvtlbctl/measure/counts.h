/* SPDX-License-Identifier: GPL-2.0-only */
/* What a sample did to the machine, by the firmware's, the kernel's and the module's counts. */
#ifndef RVTLBCTL_COUNTS_H
#define RVTLBCTL_COUNTS_H

/* Columns of the module's "stats". */
#define MODULE_COUNTS(X)							\
	X(remote) X(harts_interrupted) X(harts_spared) X(sbi) X(req_range) X(req_batch)	\
	X(batched_unmaps) X(by_address) X(sfence) X(sinval) X(fault_whole)	\
	X(icache_remote) X(icache_spared)

#define COUNT_ID(name)	COUNT_##name,
enum count {
	MODULE_COUNTS(COUNT_ID)
	COUNT_SBI_CALLS, COUNT_SBI_FENCES, COUNT_SBI_FENCE_I, COUNT_IPIS, NR_COUNTS
};

/* NAN where one cannot be had. */
struct counts {
	double of[NR_COUNTS];
};

extern const char * const count_names[];

/* Note where the counters stand. */
void counts_start(struct counts *counts);

/* Leaves in @counts what has been added since counts_start(). */
void counts_stop(struct counts *counts);

#endif

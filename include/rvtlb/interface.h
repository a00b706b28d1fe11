/* SPDX-License-Identifier: GPL-2.0-only */
/* What the module and its users agree on. The formats are in docs/interface.md. */
#ifndef RVTLB_INTERFACE_H
#define RVTLB_INTERFACE_H

#define RVTLB_NAME	"rvtlb"
#define RVTLB_VERSION	"0.1.0"

/*
 * The highest threshold. A fence with an address covers leaf entries only. Some
 * callers unhook or move a table and then flush the range that it mapped (mremap,
 * hugetlb's PMD unsharing, pmd_free_pte_page), so a table's worth of entries is
 * never flushed by address.
 */
#define RVTLB_TABLE_ENTRIES	512U
#define RVTLB_MAX_THRESHOLD	(RVTLB_TABLE_ENTRIES - 1)

/* What may stand between the words of a configuration. */
#define RVTLB_SEPARATORS	" \t\r\n,"

/* The counters that a watch keeps by cause. */
#define RVTLB_CAUSE_STATS(X)							\
	X(requests) X(remote) X(harts_interrupted) X(wait_ns)			\
	X(harts_sparable) X(harts_spared)					\
	X(harts_running) X(harts_holding) X(harts_kernel)			\
	X(icache_remote) X(icache_spared)

#endif

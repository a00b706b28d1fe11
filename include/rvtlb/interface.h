/* SPDX-License-Identifier: GPL-2.0-only */
/* What the module and its users agree on. The formats are in docs/interface.md. */
#ifndef RVTLB_INTERFACE_H
#define RVTLB_INTERFACE_H

#define RVTLB_NAME	"rvtlb"
#define RVTLB_VERSION	"0.3.0"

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

/* The parts of the kernel that ask for flushes, each with its name in the file "origins". */
#define RVTLB_ORIGINS(X)							\
	X(OTHER, "other")							\
	X(COPY_ON_WRITE, "copy-on-write") X(WRITE_ENABLE, "write-enable")	\
	X(UNMAP, "unmap") X(PROTECT, "protect") X(REMAP, "remap") X(FORK, "fork") \
	X(RECLAIM, "reclaim") X(MIGRATION, "migration") X(KERNEL, "kernel")	\
	X(NEW_CODE, "new-code") X(CODE_SYNC, "code-sync")

#define RVTLB_ORIGIN_ID(id, name)	RVTLB_ORIGIN_##id,
enum rvtlb_origin { RVTLB_ORIGINS(RVTLB_ORIGIN_ID) };

/* What kind of page a copy-on-write replaced, or who changed the kernel's addresses. */
#define RVTLB_DETAILS(X)							\
	X(NONE, "-")								\
	X(ZERO_PAGE, "zero-page") X(AFTER_FORK, "after-fork") X(FILE_PAGE, "file-page") \
	X(MODULE, "module") X(BPF, "BPF") X(VFREE, "vfree") X(VMAP, "vmap")	\
	X(SET_MEMORY, "set_memory") X(PERCPU, "percpu") X(KFENCE, "kfence")	\
	X(TEXT_PATCH, "text-patch") X(OTHER, "other")

#define RVTLB_DETAIL_ID(id, name)	RVTLB_DETAIL_##id,
enum rvtlb_detail { RVTLB_DETAILS(RVTLB_DETAIL_ID) };

/* The kinds of mapping that a flush can fall in, likewise. */
#define RVTLB_MAPPINGS(X)							\
	X(UNKNOWN, "unknown") X(FILE, "file") X(HEAP, "heap") X(STACK, "stack")	\
	X(ANONYMOUS, "anonymous") X(UNMAPPED, "unmapped")

#define RVTLB_MAPPING_ID(id, name)	RVTLB_MAPPING_##id,
enum rvtlb_mapping { RVTLB_MAPPINGS(RVTLB_MAPPING_ID) };

/* What the file "costs" can time. */
#define RVTLB_PRIMITIVES(X)							\
	X(BY_ADDRESS, "address") X(BY_ASID, "asid") X(EVERYTHING, "everything")	\
	X(SINVAL, "sinval") X(FENCE_I, "fence.i") X(REFILL, "refill")		\
	X(BY_SBI, "sbi") X(BY_IPI, "ipi")

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The knobs. From its row, each gets a field in struct rvtlb_settings, a debugfs file, a
 * word in "config", a module parameter, and its lines in "rvtlbctl doctor".
 */
#ifndef RVTLB_SHARED_KNOBS_H
#define RVTLB_SHARED_KNOBS_H

#include <rvtlb/interface.h>
#include <rvtlb/rules.h>

/*
 * A row has the name, the help, the default, the reason why a value is refused or NULL, and
 * then fields of struct rvtlb_knob. The third and the fourth are expressions, which may use
 * the machine and, for the reason, the value. Policies have a table and rules of their own.
 */
#define RVTLB_KNOBS(X)										\
	X(policy, "Who flushes, and when",							\
	  RVTLB_OBSERVE, NULL, .needs = RVTLB_NEEDS_NOTHING)					\
	X(threshold, "The most entries flushed by address (0: always a full flush)",		\
	  machine->kernel_threshold, value ? rvtlb_threshold_unsupported(machine) : NULL,	\
	  RVTLB_WORDS("balance"), .max = RVTLB_MAX_THRESHOLD)					\
	X(balance_shift, "With threshold=balance: the shift of the size",			\
	  3, NULL, .max = 16, .needs = RVTLB_NEEDS_BALANCE)					\
	X(tlb_entries, "With threshold=balance: the TLB's size",				\
	  512, NULL, .min = 1, .max = 65536, .needs = RVTLB_NEEDS_BALANCE)			\
	X(itlb_entries, "With threshold=balance: its size for code",				\
	  RVTLB_ITLB_SAME, NULL,								\
	  RVTLB_WORDS("same"), .min = 1, .max = 65536, .needs = RVTLB_NEEDS_BALANCE)		\
	X(fault_threshold, "A fault of more pages gets one full flush",				\
	  RVTLB_FAULT_OFF, value != RVTLB_FAULT_OFF ? rvtlb_fault_unsupported(machine) : NULL,	\
	  RVTLB_WORDS("off", "same"), .min = 1, .max = RVTLB_MAX_THRESHOLD)			\
	X(batch, "What a batch flushes",							\
	  machine->batch_unsupported ? RVTLB_BATCH_FULL : RVTLB_BATCH_TRACKED,			\
	  value == RVTLB_BATCH_TRACKED ? machine->batch_unsupported : NULL,			\
	  RVTLB_WORDS("whole", "tracked"), .needs = RVTLB_NEEDS_BATCHES)			\
	X(fence, "The instruction for flushes by address",					\
	  RVTLB_FENCE_AUTO,									\
	  value == RVTLB_FENCE_SINVAL ? rvtlb_sinval_unsupported(machine) : NULL,		\
	  RVTLB_WORDS("auto", "sfence", "sinval"))						\
	X(transport, "What carries a flush to other harts",					\
	  RVTLB_TRANSPORT_AUTO,									\
	  value == RVTLB_TRANSPORT_SBI ? rvtlb_sbi_unsupported(machine) :			\
	  value == RVTLB_TRANSPORT_IPI ? rvtlb_ipi_unsupported(machine) : NULL,			\
	  RVTLB_WORDS("auto", "sbi", "ipi"))							\
	X(profile, "Also count wait_ns and why harts are interrupted",				\
	  false, value ? rvtlb_patch_unsupported(machine) : NULL,				\
	  RVTLB_WORDS("off", "on"), .needs = RVTLB_NEEDS_HOOKS)					\
	X(park, "Under lazy: idle harts switch to the kernel's page tables",			\
	  rvtlb_park_unsupported(machine) ? RVTLB_PARK_OFF : RVTLB_PARK_AUTO,			\
	  value != RVTLB_PARK_OFF ? rvtlb_park_unsupported(machine) : NULL,			\
	  RVTLB_WORDS("auto", "on", "off"), .needs = RVTLB_NEEDS_TRACKING)			\
	X(icache, "Under lazy: whether fence.i is deferred too",				\
	  RVTLB_ICACHE_LAZY, NULL, RVTLB_WORDS("lazy", "stock"), .needs = RVTLB_NEEDS_DEFERRAL)	\
	X(kernel_flushes, "Under lazy: whether flushes of kernel addresses are deferred too",	\
	  machine->eqs_unsupported ? RVTLB_KERNEL_STOCK : RVTLB_KERNEL_LAZY,			\
	  value == RVTLB_KERNEL_LAZY ? machine->eqs_unsupported : NULL,				\
	  RVTLB_WORDS("lazy", "stock"), .needs = RVTLB_NEEDS_DEFERRAL)

/* A word's value is its index. A knob that also takes numbers adds RVTLB_FIRST_WORD to that. */
#define RVTLB_WORDS(...)	.words = (const char * const []) { __VA_ARGS__, NULL }
#define RVTLB_FIRST_WORD	0x100000U

/* Names for the values that some code tests for. */
#define RVTLB_THRESHOLD_BALANCE	RVTLB_FIRST_WORD
#define RVTLB_ITLB_SAME		RVTLB_FIRST_WORD
#define RVTLB_FAULT_OFF		RVTLB_FIRST_WORD
#define RVTLB_FAULT_SAME	(RVTLB_FIRST_WORD + 1)
enum rvtlb_batch { RVTLB_BATCH_FULL, RVTLB_BATCH_TRACKED };
enum rvtlb_fence { RVTLB_FENCE_AUTO, RVTLB_FENCE_SFENCE, RVTLB_FENCE_SINVAL };
enum rvtlb_icache { RVTLB_ICACHE_LAZY, RVTLB_ICACHE_STOCK };
enum rvtlb_kernel_flushes { RVTLB_KERNEL_LAZY, RVTLB_KERNEL_STOCK };
enum rvtlb_park { RVTLB_PARK_AUTO, RVTLB_PARK_ON, RVTLB_PARK_OFF };
enum rvtlb_transport_knob { RVTLB_TRANSPORT_AUTO, RVTLB_TRANSPORT_SBI, RVTLB_TRANSPORT_IPI };

/* What the other settings must say for a knob to do anything. */
enum rvtlb_knob_needs {
	RVTLB_NEEDS_FLUSHES,
	RVTLB_NEEDS_NOTHING,
	RVTLB_NEEDS_HOOKS,
	RVTLB_NEEDS_BATCHES,
	RVTLB_NEEDS_BALANCE,
	RVTLB_NEEDS_TRACKING,
	RVTLB_NEEDS_DEFERRAL,
};

/**
 * struct rvtlb_knob - what one knob takes
 * @name: of its file and its parameter
 * @words: its values that are words, ending with NULL; or NULL
 * @min: the lowest number that it takes
 * @max: the highest, or 0 if it takes only words
 * @needs: when it does anything
 */
struct rvtlb_knob {
	const char *name;
	const char * const *words;
	unsigned int min, max;
	enum rvtlb_knob_needs needs;
};

/* The initialiser of a table of those. */
#define RVTLB_KNOB_ROW(knob, help, initial, reason, ...)	{ .name = #knob, __VA_ARGS__ },

#define RVTLB_KNOB_ID(name, ...)	RVTLB_KNOB_##name,
enum rvtlb_knob_id { RVTLB_KNOBS(RVTLB_KNOB_ID) RVTLB_NR_KNOBS };

#define RVTLB_KNOB_FIELD(name, ...)	unsigned int name;

/**
 * struct rvtlb_settings - a value for each knob
 * @values: by enum rvtlb_knob_id; each is also a field with the name of its knob
 *
 * It is a plain value. A change is made to a copy, which then replaces the original.
 */
struct rvtlb_settings {
	union {
		unsigned int values[RVTLB_NR_KNOBS];
		/* private: from kernel-doc, which cannot expand the table */
		struct { RVTLB_KNOBS(RVTLB_KNOB_FIELD) };
		/* public: */
	};
};

#define RVTLB_KNOB_DEFAULT(name, help, initial, ...)	.name = (initial),

/* The settings of a bare insmod, under which rvtlb only counts. */
static inline struct rvtlb_settings rvtlb_default_settings(const struct rvtlb_machine *machine)
{
	return (struct rvtlb_settings) { RVTLB_KNOBS(RVTLB_KNOB_DEFAULT) };
}

#define RVTLB_KNOB_REASON(name, help, initial, reason, ...)	(reason),

/* Why @machine does not allow that @value of a knob, or NULL. */
static inline const char *rvtlb_knob_unsupported(enum rvtlb_knob_id id, unsigned int value,
						 const struct rvtlb_machine *machine)
{
	const char *const reasons[] = { RVTLB_KNOBS(RVTLB_KNOB_REASON) };

	return reasons[id];
}

#endif

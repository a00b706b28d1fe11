/* SPDX-License-Identifier: GPL-2.0-only */
/* The settings as a value. Nothing here knows how they are parsed, checked or changed. */
#ifndef RVTLB_SETTINGS_H
#define RVTLB_SETTINGS_H

/*
 * Each gets a field in struct rvtlb_settings, a debugfs file, a word in
 * "config" and a module parameter. config/knobs.c describes its values.
 */
#define RVTLB_KNOBS(X)								\
	X(policy, "Who flushes, and when")					\
	X(threshold, "The most entries flushed by address (0: always whole)")	\
	X(balance_shift, "With threshold=balance: the shift of the size")	\
	X(tlb_entries, "With threshold=balance: the TLB's size")		\
	X(itlb_entries, "With threshold=balance: its size for code")		\
	X(fault_threshold, "A fault of more pages gets one whole fence")	\
	X(batch, "What a batch flushes")					\
	X(fence, "The instruction for flushes by address")			\
	X(transport, "What carries a flush to other harts")			\
	X(profile, "Also count wait_ns and why harts are interrupted")		\
	X(park, "Under lazy: idle harts let go of their tables")		\
	X(icache, "Under lazy: whether harts are spared fence.i too")

/* A knob that takes both numbers and words stores its nth word as RVTLB_FIRST_WORD + n. */
#define RVTLB_FIRST_WORD	0x100000U
#define RVTLB_THRESHOLD_BALANCE	RVTLB_FIRST_WORD
#define RVTLB_ITLB_SAME		RVTLB_FIRST_WORD
#define RVTLB_FAULT_OFF		RVTLB_FIRST_WORD
#define RVTLB_FAULT_SAME	(RVTLB_FIRST_WORD + 1)

enum rvtlb_batch { RVTLB_BATCH_WHOLE, RVTLB_BATCH_TRACKED };
enum rvtlb_fence { RVTLB_FENCE_AUTO, RVTLB_FENCE_SFENCE, RVTLB_FENCE_SINVAL };
enum rvtlb_icache { RVTLB_ICACHE_LAZY, RVTLB_ICACHE_STOCK };
enum rvtlb_park { RVTLB_PARK_ON, RVTLB_PARK_OFF };
enum rvtlb_transport_knob { RVTLB_TRANSPORT_AUTO, RVTLB_TRANSPORT_SBI, RVTLB_TRANSPORT_IPI };

#define RVTLB_KNOB_ID(name, help)	RVTLB_KNOB_##name,
enum rvtlb_knob_id { RVTLB_KNOBS(RVTLB_KNOB_ID) RVTLB_NR_KNOBS };

#define RVTLB_KNOB_FIELD(name, help)	unsigned int name;

/**
 * struct rvtlb_settings - a value for each knob
 * @values: by enum rvtlb_knob_id; each is also a field with the name of its knob
 *
 * It is a plain value. A change is made to a copy, which then replaces the whole.
 */
struct rvtlb_settings {
	union {
		unsigned int values[RVTLB_NR_KNOBS];
		/* private: from kernel-doc, which cannot expand the table */
		struct { RVTLB_KNOBS(RVTLB_KNOB_FIELD) };
		/* public: */
	};
};

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* The knobs: their names, their values, and which of those this machine allows. */
#ifndef RVTLB_KNOBS_H
#define RVTLB_KNOBS_H

#include <linux/types.h>

#include "base/error.h"

/*
 * Each gets a field in struct rvtlb_settings, a debugfs file, a word in
 * "config" and a module parameter. knobs.c describes its values.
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
	X(transport, "How other harts are reached")				\
	X(profile, "Also count wait_ns and harts_sparable, at some cost")

/* A knob that takes numbers too has its words from here on. */
#define RVTLB_FIRST_WORD	0x100000U
#define RVTLB_THRESHOLD_BALANCE	RVTLB_FIRST_WORD
#define RVTLB_ITLB_SAME		RVTLB_FIRST_WORD
#define RVTLB_FAULT_OFF		RVTLB_FIRST_WORD
#define RVTLB_FAULT_SAME	(RVTLB_FIRST_WORD + 1)

enum rvtlb_batch { RVTLB_BATCH_WHOLE, RVTLB_BATCH_TRACKED };
enum rvtlb_fence { RVTLB_FENCE_AUTO, RVTLB_FENCE_SFENCE, RVTLB_FENCE_SINVAL };
enum rvtlb_transport_knob { RVTLB_TRANSPORT_AUTO, RVTLB_TRANSPORT_SBI, RVTLB_TRANSPORT_IPI };

#define RVTLB_KNOB_ID(name, help)	RVTLB_KNOB_##name,
enum rvtlb_knob_id { RVTLB_KNOBS(RVTLB_KNOB_ID) RVTLB_NR_KNOBS };

#define RVTLB_KNOB_FIELD(name, help)	unsigned int name;
struct rvtlb_settings {
	union {
		struct { RVTLB_KNOBS(RVTLB_KNOB_FIELD) };
		unsigned int values[RVTLB_NR_KNOBS];
	};
};

/* What the other settings must say for a knob to do anything. */
enum rvtlb_knob_needs {
	RVTLB_NEEDS_FLUSHES,
	RVTLB_NEEDS_NOTHING,
	RVTLB_NEEDS_HOOKS,
	RVTLB_NEEDS_BATCHES,
	RVTLB_NEEDS_BALANCE,
};

struct rvtlb_knob {
	const char *name;
	const char * const *words;		/* for rvtlb_knob_word(); optional */
	unsigned int min, max;			/* both 0 if it takes no numbers */
	enum rvtlb_knob_needs needs;
	/* Refuses a value that is not to be had here. */
	int (*check)(unsigned int value, struct rvtlb_error *why);
};

extern const struct rvtlb_knob rvtlb_knobs[RVTLB_NR_KNOBS];
extern bool rvtlb_observe_only;

#define RVTLB_VALUE_LEN		24

const char *rvtlb_knob_word(const struct rvtlb_knob *knob, unsigned int nth);
void rvtlb_knobs_default(struct rvtlb_settings *settings);
bool rvtlb_knob_matters(enum rvtlb_knob_id id, const struct rvtlb_settings *settings);
int rvtlb_knob_parse(enum rvtlb_knob_id id, char *text, struct rvtlb_settings *settings,
		     struct rvtlb_error *why);
int rvtlb_knobs_parse(char *text, struct rvtlb_settings *settings, struct rvtlb_error *why);
const char *rvtlb_knob_format(enum rvtlb_knob_id id, const struct rvtlb_settings *settings,
			      char buf[RVTLB_VALUE_LEN]);

#endif

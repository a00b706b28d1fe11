/* SPDX-License-Identifier: GPL-2.0-only */
/* The settings in effect, and the way from one set of them to the next. */
#ifndef RVTLB_SETTINGS_H
#define RVTLB_SETTINGS_H

#include <linux/rcupdate.h>

#include "config/knobs.h"
#include "config/policies.h"
#include "flush/ranges.h"

/* What rvtlb_flush() does inline for a request that stays on its hart. */
enum rvtlb_shortcut { RVTLB_NO_SHORTCUT, RVTLB_SHORTCUT_COUNT, RVTLB_SHORTCUT_FLUSH };

/* Immutable but for its records, and replaced whole: a flush sees the old one or the new one. */
struct rvtlb_state {
	struct rvtlb_settings settings;
	struct rvtlb_policy policy;
	bool follows;			/* it needs to know what each hart runs */
	bool patches_faults;			/* it needs the fault path */
	bool plain_page_faults;		/* a fault of one page gets sfence.vma by address */
	enum rvtlb_shortcut shortcut;
	struct rvtlb_ranges *ledger;	/* @records, or NULL unless batches are tracked */
	struct rcu_head rcu;
	struct rvtlb_ranges records[];
};

extern struct rvtlb_state __rcu *rvtlb_state;

/* Valid until preemption is enabled again. */
static inline const struct rvtlb_state *rvtlb_current(void)
{
	return rcu_dereference_sched(rvtlb_state);
}

/* Instead of one knob's id: the text is a list of "knob=value". */
#define RVTLB_ANY_KNOBS		RVTLB_NR_KNOBS

int rvtlb_settings_start(const struct rvtlb_settings *settings, struct rvtlb_error *why);
void rvtlb_settings_stop(void);
void rvtlb_settings_read(struct rvtlb_settings *settings);
int rvtlb_settings_write(enum rvtlb_knob_id id, const char *text, size_t len);
int rvtlb_settings_refuse(int err, const char *reason);
void rvtlb_settings_last_error(struct rvtlb_error *why);

#endif

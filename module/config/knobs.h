/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The knobs: their names, their values, and which of those this machine allows.
 * These functions work on the caller's copy of the settings, take no lock and do
 * not sleep.
 */
#ifndef RVTLB_KNOBS_H
#define RVTLB_KNOBS_H

#include <linux/types.h>

#include "base/error.h"
#include "base/settings.h"

/* What the other settings must say for a knob to do anything. */
enum rvtlb_knob_needs {
	RVTLB_NEEDS_FLUSHES,
	RVTLB_NEEDS_NOTHING,
	RVTLB_NEEDS_HOOKS,
	RVTLB_NEEDS_BATCHES,
	RVTLB_NEEDS_BALANCE,
	RVTLB_NEEDS_FOLLOWING,
	RVTLB_NEEDS_SPARING,
};

/**
 * struct rvtlb_knob - what one knob takes
 * @name: of its file and its parameter
 * @words: its values that are words, ending with NULL; read them with rvtlb_knob_word()
 * @min: the lowest number that it takes
 * @max: the highest, or 0 if it takes only words
 * @needs: when it does anything
 * @check: optional; refuses a value that this machine does not allow
 */
struct rvtlb_knob {
	const char *name;
	const char * const *words;
	unsigned int min, max;
	enum rvtlb_knob_needs needs;
	int (*check)(unsigned int value, struct rvtlb_error *why);
};

extern const struct rvtlb_knob rvtlb_knobs[RVTLB_NR_KNOBS];

/* The module parameter: no policy that flushes is allowed. It is fixed at load. */
extern bool rvtlb_observe_only;

#define RVTLB_VALUE_LEN		24

/**
 * rvtlb_knob_word() - one of the words that a knob takes
 * @knob: the knob
 * @nth: from 0, and no further than the first that gives NULL
 *
 * Return: The word, or NULL past the last.
 */
const char *rvtlb_knob_word(const struct rvtlb_knob *knob, unsigned int nth);

/**
 * rvtlb_knobs_default() - the settings of a bare insmod, under which rvtlb only counts
 * @settings: the result
 */
void rvtlb_knobs_default(struct rvtlb_settings *settings);

/**
 * rvtlb_knob_matters() - whether a knob does anything
 * @id: the knob
 * @settings: under these settings
 *
 * Return: false if no flush would depend on its value.
 */
bool rvtlb_knob_matters(enum rvtlb_knob_id id, const struct rvtlb_settings *settings);

/**
 * rvtlb_knob_parse() - set one knob from a user's text
 * @id: the knob
 * @text: its value, in any case and with any spaces around; it is modified
 * @settings: a copy, which is of no use after a refusal
 * @why: the reason for a refusal
 *
 * Return: 0; -EINVAL or -ERANGE for no such value; another errno for one that is
 * not allowed here.
 */
int rvtlb_knob_parse(enum rvtlb_knob_id id, char *text, struct rvtlb_settings *settings,
		     struct rvtlb_error *why);

/**
 * rvtlb_knobs_parse() - set any number of knobs from a user's text
 * @text: each "knob=value", with RVTLB_SEPARATORS between; it is modified
 * @settings: a copy, which is of no use after a refusal
 * @why: the reason for a refusal
 *
 * Return: As from rvtlb_knob_parse().
 */
int rvtlb_knobs_parse(char *text, struct rvtlb_settings *settings, struct rvtlb_error *why);

/**
 * rvtlb_knob_format() - a knob's value as a user would write it
 * @id: the knob
 * @settings: where the value is
 * @buf: room for a number
 *
 * Return: The text, which may be in @buf.
 */
const char *rvtlb_knob_format(enum rvtlb_knob_id id, const struct rvtlb_settings *settings,
			      char buf[RVTLB_VALUE_LEN]);

#endif

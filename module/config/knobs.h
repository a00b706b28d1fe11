/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reading, checking and printing the values of the knobs in <rvtlb/knobs.h>.
 * These functions work on the caller's copy of the settings, take no lock and do
 * not sleep.
 */
#ifndef RVTLB_KNOBS_H
#define RVTLB_KNOBS_H

#include <linux/types.h>
#include <rvtlb/knobs.h>

#include "base/error.h"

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
 * rvtlb_knob_check() - whether this machine allows a knob's value
 * @id: the knob
 * @settings: where the value is
 * @why: the reason for a refusal
 *
 * Return: 0, -EPERM under observe_only, or -EOPNOTSUPP.
 */
int rvtlb_knob_check(enum rvtlb_knob_id id, const struct rvtlb_settings *settings,
		     struct rvtlb_error *why);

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

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The steps from one set of settings to the next. One mutex in change.c serialises
 * them, and with them all arming, disarming and patching.
 */
#ifndef RVTLB_CHANGE_H
#define RVTLB_CHANGE_H

#include "config/knobs.h"

/* Instead of one knob's id: the text is a list of "knob=value". */
#define RVTLB_ANY_KNOBS		RVTLB_NR_KNOBS

/**
 * rvtlb_settings_start() - put the first settings into effect
 * @settings: the defaults, as rvtlb_knob_parse() has changed them
 * @why: the reason for a refusal
 *
 * Context: It sleeps.
 * Return: 0, or an errno with the kernel as it was, unless a set of hooks got stuck.
 */
int rvtlb_settings_start(const struct rvtlb_settings *settings, struct rvtlb_error *why);

/**
 * rvtlb_settings_stop() - go back to the stock kernel, and run every deferred flush
 *
 * Hooks that are stuck stay, and pass every call on to the kernel.
 *
 * Context: It sleeps. No write may follow.
 */
void rvtlb_settings_stop(void);

/**
 * rvtlb_settings_read() - copy the settings that are in effect
 * @settings: the result
 *
 * Context: Any.
 */
void rvtlb_settings_read(struct rvtlb_settings *settings);

/**
 * rvtlb_settings_changed_ns() - when a knob last got another value, or the module was loaded
 *
 * Context: It sleeps.
 * Return: The monotonic clock at that time.
 */
u64 rvtlb_settings_changed_ns(void);

/**
 * rvtlb_settings_write() - apply all of a user's text, or none of it
 * @id: the knob that it is a value of, or RVTLB_ANY_KNOBS
 * @text: the text
 * @len: its length; if that is PAGE_SIZE or more, @text is not read
 *
 * Every flush that starts after a successful return goes by the new settings.
 *
 * Context: It sleeps, and may stop the machine.
 * Return: 0, or an errno whose reason becomes the last error.
 */
int rvtlb_settings_write(enum rvtlb_knob_id id, const char *text, size_t len);

/**
 * rvtlb_settings_refuse() - record why a write was refused
 * @err: the errno
 * @reason: becomes the last error
 *
 * Context: It sleeps.
 * Return: @err.
 */
int rvtlb_settings_refuse(int err, const char *reason);

/**
 * rvtlb_settings_last_error() - why the last refused write was refused
 * @why: receives the reason, or "none"
 *
 * Context: It sleeps.
 */
void rvtlb_settings_last_error(struct rvtlb_error *why);

#endif

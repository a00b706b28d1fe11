/* SPDX-License-Identifier: GPL-2.0-only */
/* A refusal is an errno for programs and one line for people. */
#ifndef RVTLB_ERROR_H
#define RVTLB_ERROR_H

#include <linux/kernel.h>

/**
 * struct rvtlb_error - why something was refused
 * @text: one line, without a newline
 */
struct rvtlb_error {
	char text[200];
};

/* Put the reason in @why, and evaluate to @err. */
#define rvtlb_refuse(why, err, ...) \
	(snprintf((why)->text, sizeof_field(struct rvtlb_error, text), __VA_ARGS__), (err))

#endif

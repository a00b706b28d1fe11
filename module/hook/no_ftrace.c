// SPDX-License-Identifier: GPL-2.0-only
/* In place of ftrace.c, for a kernel without dynamic ftrace. */

#include "base/compat.h"
#include "hook/back_end.h"

static const char *no_direct_calls(void)
{
	return DIRECT_OBSTACLE;
}

static const char *no_callbacks(void)
{
	return CALLBACK_OBSTACLE;
}

const struct rvtlb_back_end rvtlb_direct_back_end = {
	.name = "direct",
	.obstacle = no_direct_calls,
};

const struct rvtlb_back_end rvtlb_callback_back_end = {
	.name = "callback",
	.obstacle = no_callbacks,
};

// SPDX-License-Identifier: GPL-2.0-only

#include <linux/mutex.h>

#include "base/waiting.h"

/* Changes are serialised, so there is one wait at a time. */
static struct rvtlb_error awaited = { "nothing" };
static DEFINE_MUTEX(awaited_lock);

void rvtlb_wait_begin(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	mutex_lock(&awaited_lock);
	vsnprintf(awaited.text, sizeof(awaited.text), fmt, args);
	mutex_unlock(&awaited_lock);
	va_end(args);
}

void rvtlb_wait_end(void)
{
	rvtlb_wait_begin("nothing");
}

void rvtlb_wait_read(struct rvtlb_error *what)
{
	mutex_lock(&awaited_lock);
	*what = awaited;
	mutex_unlock(&awaited_lock);
}

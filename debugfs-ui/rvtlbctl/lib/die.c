// SPDX-License-Identifier: GPL-2.0-only
/* Messages on standard error. */

#include <err.h>
#include <stdarg.h>
#include <stdlib.h>

#include "lib/util.h"

void die(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	verrx(EXIT_FAILURE, fmt, args);
}

void die_usage(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	verrx(EXIT_USAGE, fmt, args);
}

void notice(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vwarnx(fmt, args);
	va_end(args);
}

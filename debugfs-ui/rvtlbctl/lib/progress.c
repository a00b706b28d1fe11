// SPDX-License-Identifier: GPL-2.0-only

#include <stdio.h>
#include <unistd.h>

#include "lib/progress.h"
#include "lib/util.h"

/* The cursor is left at the start of the line, where a message can overwrite it. */
void progress(const char *what, long done, long total)
{
	static double start;

	if (!isatty(STDERR_FILENO))
		return;

	if (!done) {
		start = now();
		fprintf(stderr, "\033[K%s\r", what);
	} else if (done < total) {
		long left = (long)((now() - start) * (double)(total - done) / (double)done + 1);

		fprintf(stderr, "\033[K%s: %ld%%, %ld:%02ld left\r", what, 100 * done / total,
			left / 60, left % 60);
	} else {
		fputs("\033[K", stderr);
	}
}

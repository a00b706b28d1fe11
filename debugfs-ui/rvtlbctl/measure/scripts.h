/* SPDX-License-Identifier: GPL-2.0-only */
/* The user's shell scripts around each sample. None is timed; one that fails ends the program. */
#ifndef RVTLBCTL_SCRIPTS_H
#define RVTLBCTL_SCRIPTS_H

#include <stdbool.h>

/* Any may be NULL. */
struct scripts {
	const char *setup, *prepare, *cleanup;
};

/* From the first to the second, the cleanup is run however the program ends. */
void scripts_before_sample(const struct scripts *scripts);
void scripts_after_sample(const struct scripts *scripts);

/* Whether something that a setup started has outlived its sample. */
bool scripts_left_running(void);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Single keys from the terminal, for a display that is redrawn. */
#ifndef RVTLBCTL_KEYS_H
#define RVTLBCTL_KEYS_H

#include <stdbool.h>

/* Whether we are in a terminal's foreground, and not in front of a pager that reads it too. */
bool keys_are_ours(void);

/* Wait until now() is @deadline, and return 0; or return a key that is pressed before. */
int keys_wait(double deadline);

#endif

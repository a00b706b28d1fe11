/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef STALL_H
#define STALL_H

#include <linux/types.h>

int stall(const char *where);
bool stall_goes_on(void);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef HELPER_HOLD_H
#define HELPER_HOLD_H

int hold(void);
int let_go(void);

#endif

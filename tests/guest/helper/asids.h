/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef HELPER_ASIDS_H
#define HELPER_ASIDS_H

int churn(long count);
int roll_over(void);

#endif

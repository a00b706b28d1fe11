/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef HELPER_TABLES_H
#define HELPER_TABLES_H

#include <linux/mm_types.h>

int write_protect(struct mm_struct *mm, unsigned long start, unsigned long size);
int patch_live_text(void);
int read_user(bool from_thread);
int kernel_page(const char *action);

#endif

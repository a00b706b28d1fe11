/* SPDX-License-Identifier: GPL-2.0-only */
/* The files "causes", "processes" and "origins". For reports.c. */
#ifndef RVTLB_WATCHES_H
#define RVTLB_WATCHES_H

#include <linux/proc_fs.h>

/* Make them in @dir. Removing that ends the watches of those who still have one open. */
void rvtlb_watches_create(struct proc_dir_entry *dir);

#endif

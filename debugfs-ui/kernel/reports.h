/* SPDX-License-Identifier: GPL-2.0-only */
/* The read-only files, and the forms in which settings are shown. For files.c. */
#ifndef RVTLB_REPORTS_H
#define RVTLB_REPORTS_H

#include <linux/dcache.h>
#include <linux/seq_file.h>

#include "config/knobs.h"

/* Every "knob=value", on one line and without its newline. */
void rvtlb_show_config(struct seq_file *out, const struct rvtlb_settings *settings);

/* The words of a knob that this machine allows, with the @chosen one in brackets. */
void rvtlb_show_choices(struct seq_file *out, enum rvtlb_knob_id id, unsigned int chosen);

/* Make stats, histogram and info, in @dir and in procfs; and there the other files of procfs. */
void rvtlb_reports_create(struct dentry *dir);

#endif

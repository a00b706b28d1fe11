/* SPDX-License-Identifier: GPL-2.0-only */
/* The user interface: debugfs files and module parameters. It calls module/, never the reverse. */
#ifndef RVTLB_UI_H
#define RVTLB_UI_H

#include <linux/dcache.h>
#include <linux/seq_file.h>

#include "base/error.h"
#include "config/knobs.h"

const char *rvtlb_params_hooks(void);

/* Put the load-time parameters into effect, and go back to the stock kernel. */
int rvtlb_params_start(struct rvtlb_error *why);
void rvtlb_params_stop(void);

void rvtlb_show_config(struct seq_file *out, const struct rvtlb_settings *settings);
void rvtlb_show_choices(struct seq_file *out, enum rvtlb_knob_id id, unsigned int chosen);
void rvtlb_files_create(void);
void rvtlb_files_remove(void);

void rvtlb_reports_create(struct dentry *dir);
void rvtlb_reports_remove(void);

#endif

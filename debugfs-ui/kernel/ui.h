/* SPDX-License-Identifier: GPL-2.0-only */
/* The user interface: debugfs files and module parameters. It calls module/, never the reverse. */
#ifndef RVTLB_UI_H
#define RVTLB_UI_H

#include "base/error.h"

/* The value of the hooks parameter. */
const char *rvtlb_params_hooks(void);

/**
 * rvtlb_params_start() - put the parameters given at load into effect, and accept writes
 * @why: the reason for a refusal
 *
 * Context: The module's init. It takes the parameters' lock.
 * Return: 0, or an errno with the kernel as it was.
 */
int rvtlb_params_start(struct rvtlb_error *why);

/**
 * rvtlb_params_stop() - refuse writes to the parameters, and go back to the stock kernel
 *
 * Context: The module's exit, after rvtlb_files_remove(). It takes the parameters' lock.
 */
void rvtlb_params_stop(void);

/**
 * rvtlb_files_create() - make the files in debugfs and procfs, as far as there are those
 *
 * Context: The module's init, after rvtlb_params_start().
 */
void rvtlb_files_create(void);

/**
 * rvtlb_files_remove() - remove those in debugfs, and wait for whoever is using one
 *
 * Context: The module's exit.
 */
void rvtlb_files_remove(void);

/**
 * rvtlb_reports_remove() - the same for those in procfs, none of which changes a setting
 *
 * Context: The module's exit, after its last wait, since "info" has to answer until then.
 */
void rvtlb_reports_remove(void);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading and changing the module's knobs. */
#ifndef RVTLBCTL_SETTINGS_H
#define RVTLBCTL_SETTINGS_H

#include "lib/pairs.h"

/* Every knob, with its value. */
struct pairs module_settings(void);

/* Apply all of @settings or none. Returns 0, or the errno of the module's refusal. */
int module_try(const struct pairs *settings);

/* The same, but a refusal ends the program with the module's reason. */
void module_apply(const struct pairs *settings);

/*
 * Check that @settings, as module_settings() gave them, are in effect; empty ones stand for no
 * module. The stamp, which the caller frees, later shows that they have been so all along.
 */
char *module_stamp(const struct pairs *settings);
void module_check_stamp(const struct pairs *settings, const char *stamp);

/* However the program ends, put back the settings as they are now. */
void module_restore_at_exit(void);

#endif

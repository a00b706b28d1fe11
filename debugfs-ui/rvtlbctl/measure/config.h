/* SPDX-License-Identifier: GPL-2.0-only */
/* A CONFIG of the user's, from its text to the settings that it comes to. */
#ifndef RVTLBCTL_CONFIG_H
#define RVTLBCTL_CONFIG_H

#include <stdbool.h>

#include "lib/pairs.h"

struct config {
	char *name;		/* as the user typed it */
	struct pairs settings;	/* every knob, as it was in effect */
	bool as_found;		/* the settings are only reported, never applied */
	bool firmware_sees;	/* its counters see the remote flushes */
	const char *blindness;	/* otherwise, why not */
	char *traits;		/* of its policy; NULL without the module */
	char *idle_knobs;	/* those that do nothing under these settings */
};

/*
 * As the module does at load: if @named has no policy but a knob that "observe" leaves idle,
 * put a policy that flushes into @settings, and say so. They are the settings in effect.
 */
void config_leave_observe(struct pairs *settings, const struct pairs *named);

/* What those CONFIGs go on top of: the settings in effect, after config_leave_observe(). */
struct pairs config_start(char * const *texts, int count);

/* Apply the CONFIG @text on top of @start, and record it. A bad one ends the program. */
struct config config_prepare(const char *text, const struct pairs *start);

/* Record the settings as they are. It needs no module. */
struct config config_as_found(void);

/* The defaults of all knobs that matter under them, on top of the settings as they are. */
struct pairs config_defaults(void);

/* Whether its policy has that trait of rvtlb/policy.h. Without the module it has none. */
bool config_has(const struct config *config, const char *trait);

/* Free what it holds. */
void config_free(struct config *config);

#endif

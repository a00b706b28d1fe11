// SPDX-License-Identifier: GPL-2.0-only
/* set: change some settings, all or none. */

#include <stdlib.h>

#include "cmd/commands.h"
#include "lib/json.h"
#include "lib/util.h"
#include "sys/journal.h"
#include "sys/module.h"
#include "sys/settings.h"

/* The module starts in "observe", where it takes a knob and does nothing with it. */
static void point_out_idle_knobs(const struct pairs *named)
{
	char *idle = module_fact("idle_knobs");
	struct pairs settings = module_settings();

	for_each_pair(knob, named)
		if (!pairs_get(named, "policy") && has_word(idle, knob->name))
			notice("%s is set, but does nothing under policy=%s", knob->name,
			       pairs_get(&settings, "policy"));
	pairs_free(&settings);
	free(idle);
}

/* The shell may have cut "threshold = 8" in three, so the words are joined again. */
void cmd_set(const struct options *options)
{
	struct pairs settings = { };
	char *text = xstrdup("");

	for (int i = 0; i < options->nr_words; i++)
		append(&text, " %s", options->words[i]);
	pairs_parse(&settings, trim(text), "policy");
	if (!settings.count)
		die_usage("the CONFIG is empty: give a policy, or knob=value");
	lock_machine();
	module_apply(&settings);
	point_out_idle_knobs(&settings);
	pairs_free(&settings);
	free(text);

	settings = module_settings();
	if (options->json) {
		json_begin(stdout);
		json_pairs("settings", &settings);
		json_end();
	} else {
		text = pairs_format(&settings);
		puts(text);
		free(text);
	}
	pairs_free(&settings);
}

// SPDX-License-Identifier: GPL-2.0-only
/* sweep: compare some values of one knob. */

#include <stdlib.h>
#include <string.h>
#include <rvtlb/interface.h>

#include "cmd/commands.h"
#include "cmd/compare.h"
#include "lib/pairs.h"
#include "lib/util.h"

/* The values may be parted by commas too. */
void cmd_sweep(const struct options *options)
{
	const char *knob = trim(options->words[0]);
	struct pairs parsed = { };
	char **texts = NULL;
	int count = 0;

	for (int i = 1; i < options->nr_words; i++) {
		char *rest = options->words[i], *value;

		while ((value = strtok_r(NULL, RVTLB_SEPARATORS, &rest))) {
			texts = xgrow(texts, count + 1, sizeof(*texts));
			texts[count++] = xasprintf("%s=%s", knob, value);
		}
	}
	if (count < 2 || strpbrk(knob, RVTLB_SEPARATORS "="))
		die_usage("usage: rvtlbctl sweep KNOB VALUE VALUE... WORK");

	/* For the knob's name as the module spells it. */
	pairs_parse(&parsed, texts[0], NULL);
	compare(options, texts, count, parsed.at->name);

	pairs_free(&parsed);
	while (count--)
		free(texts[count]);
	free(texts);
}

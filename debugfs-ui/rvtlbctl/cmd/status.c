// SPDX-License-Identifier: GPL-2.0-only
/* status: the settings, and all else that the module says of itself. */

#include "cmd/commands.h"
#include "lib/json.h"
#include "sys/module.h"
#include "sys/settings.h"

static void print_pairs(const struct pairs *pairs)
{
	for_each_pair(pair, pairs)
		printf("%-31s %s\n", pair->name, pair->value);
}

void cmd_status(const struct options *options)
{
	struct pairs settings = module_settings(), info = module_info();

	if (options->json) {
		json_begin(stdout);
		json_pairs("settings", &settings);
		json_pairs("info", &info);
		json_end();
	} else {
		print_pairs(&settings);
		putchar('\n');
		print_pairs(&info);
	}
	pairs_free(&settings);
	pairs_free(&info);
}

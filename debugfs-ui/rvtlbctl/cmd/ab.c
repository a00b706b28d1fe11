// SPDX-License-Identifier: GPL-2.0-only
/* ab: compare some configurations on the same work. */

#include "cmd/commands.h"
#include "cmd/compare.h"

void cmd_ab(const struct options *options)
{
	compare(options, options->words, options->nr_words, NULL);
}

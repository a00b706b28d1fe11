// SPDX-License-Identifier: GPL-2.0-only
/* run: measure some work under the settings as they are. */

#include "cmd/commands.h"
#include "cmd/compare.h"

void cmd_run(const struct options *options)
{
	measure_as_found(options);
}

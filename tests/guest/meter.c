// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: meter COMMAND...
 *
 * Run it, and print what the meter has counted on each hart meanwhile.
 */

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/util.h"
#include "metered.h"

int main(int argc, char **argv)
{
	static struct answer before, after;
	pid_t child;
	int status;

	if (argc < 2)
		die_usage("usage: meter COMMAND...");

	read_meter(&before);
	child = fork();
	if (!child) {
		execvp(argv[1], argv + 1);
		die("%s: %s", argv[1], strerror(errno));
	}
	status = wait_for(child);
	read_meter(&after);

#define X(name) printf(" %13s", #name);
	printf("hart");
	METERED(X)
#undef X
	for (uint32_t hart = 0; hart < after.nr_harts; hart++) {
		printf("\n%4" PRIu32, hart);
#define X(name) printf(" %13" PRIu64, after.harts[hart].name - before.harts[hart].name);
		METERED(X)
#undef X
	}
	printf("\nThe misses are those of a simulated TLB of %" PRIu32 " entries.\n",
	       after.entries);
	return !!status;
}

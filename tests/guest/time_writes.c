// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: time_writes FILE TEXT TEXT
 *
 * Write the two texts by turns, and print how many milliseconds the slowest write took.
 */

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "lib/util.h"

#define WRITES	20

int main(int argc, char **argv)
{
	double slowest = 0;

	if (argc != 4)
		die_usage("usage: time_writes FILE TEXT TEXT");

	for (int i = 0; i < WRITES; i++) {
		double start = now();
		int err = write_file(argv[1], argv[2 + i % 2]);

		if (err)
			die("%s: %s", argv[1], strerror(err));
		slowest = fmax(slowest, now() - start);
	}
	printf("%.3f\n", slowest * 1000);
	return 0;
}

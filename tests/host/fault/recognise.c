// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: recognise FILE
 *
 * What the module's recogniser makes of the machine code in FILE.
 */

#include <stdio.h>

#include "fault/recognise.h"

int main(int argc, char **argv)
{
	static const char * const signatures[] = { "(address, nr)", "(mm, address, nr)" };
	FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
	struct rvtlb_error why;
	static u16 code[4096];
	size_t size;
	int verdict;

	if (!file)
		return 2;
	size = fread(code, 1, sizeof(code), file);
	fclose(file);

	verdict = rvtlb_recognise(code, size, &why);
	puts(verdict < 0 ? why.text : signatures[verdict]);
	return verdict < 0;
}

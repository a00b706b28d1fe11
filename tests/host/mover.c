// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: mover COVER ADDRESS HEX
 *
 * What the module's mover makes of the function whose bytes are HEX, if COVER of
 * them are to be overwritten. What it moves has to behave the same.
 */

#include <stdlib.h>

#include "same.h"

int main(int argc, char **argv)
{
	static u16 text[32768];	/* all that one argument can hold */
	struct rvtlb_code code = { .text = text };
	struct rvtlb_displaced copy;
	struct rvtlb_error why;

	if (argc != 4 || strlen(argv[3]) / 2 > sizeof(text))
		return 2;
	setlinebuf(stdout);
	code.address = strtoul(argv[2], NULL, 16);
	while (sscanf(argv[3] + 2 * code.size, "%2hhx", (unsigned char *)text + code.size) == 1)
		code.size++;

	/* Modules start 2 GiB below the kernel's end. */
	copy.address = code.address - 0x78000000;
	if (rvtlb_move(&copy, &code, strtoul(argv[1], NULL, 10), &why) ||
	    rvtlb_check_branches(&code, copy.displaced, &why)) {
		puts(why.text);
		return 1;
	}
	check_same(&code, &copy);
	printf("moved %zu\n", copy.displaced);
	return 0;
}

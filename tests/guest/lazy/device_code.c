// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: device_code
 *
 * Map the ROM of QEMU's virt machine as code. The kernel may oops, since it has no struct page.
 */

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>

#include "lib/util.h"

#define ROM	0x1000

int main(void)
{
	if (mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_SHARED, open("/dev/mem", O_RDONLY), ROM) ==
	    MAP_FAILED)
		die("/dev/mem: %s", strerror(errno));
	return 0;
}
